package link

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// HQ has answerTimeout to confirm an upload, and the time that the slowest link worth having takes to carry it.
	answerTimeout         = 10 * time.Second
	slowestBytesPerSecond = 8 << 10
	// inboxLength leaves room for stale confirmations beside the one that is awaited.
	inboxLength = 16
)

var (
	// ErrUnknownBox means that HQ's broker did not accept the box's key.
	ErrUnknownBox = nats.ErrAuthorization

	errSilent = errors.New("HQ did not answer in time")
)

// Conn is one connection to HQ. It never reconnects: the box has to ask for HQ's cursors again, and may have to join
// again, so that is its owner's job. Use it from one goroutine.
type Conn struct {
	client Client
	nats   *nats.Conn
	inbox  chan *nats.Msg
	life   context.Context
	end    context.CancelCauseFunc
}

// Connect opens a connection, which lasts until it fails, ctx ends or it is closed.
func (c Client) Connect(ctx context.Context) (*Conn, error) {
	conn := &Conn{client: c, inbox: make(chan *nats.Msg, inboxLength)}
	conn.life, conn.end = context.WithCancelCause(ctx)
	defer conn.endAfter(connectTimeout).Stop()
	if err := conn.open(); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (c *Conn) open() error {
	hq, err := ParseURL(c.client.Code.URL)
	if err != nil {
		return err
	}
	socket, err := c.client.dial(c.life, hq)
	if err != nil {
		return err
	}
	// Closing the socket is the only way to free a client that is stuck writing to a dead link.
	context.AfterFunc(c.life, func() { _ = socket.Close() })

	// The socket already has TLS where it should, so the client is told of none.
	c.nats, err = nats.Connect("ws://"+address(hq), nats.ProxyPath(hq.EscapedPath()+Path),
		nats.SetCustomDialer(&dialed{socket}), nats.SkipHostLookup(), nats.NoReconnect(), Login(c.client.Key),
		nats.Timeout(connectTimeout), nats.FlusherTimeout(patience(MaxMessageBytes)),
		nats.ClosedHandler(func(closed *nats.Conn) { c.end(cmp.Or(closed.LastError(), nats.ErrConnectionClosed)) }),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})) // Whatever matters shows as a missing answer.
	if err != nil {
		return err
	}
	_, err = c.nats.ChanSubscribe(Inbox.Of(KeyOf(c.client.Key)), c.inbox)
	return err
}

// dialed hands the NATS client a socket that is already open, so that it cannot be led to any other address.
// The client compares sockets with ==, which a pointer survives whatever Client.Dial returned.
type dialed struct{ net.Conn }

func (d *dialed) Dial(_, _ string) (net.Conn, error) { return d, nil }

func patience(messageBytes int) time.Duration {
	return answerTimeout + time.Duration(messageBytes/slowestBytesPerSecond)*time.Second
}

func (c *Conn) endAfter(wait time.Duration) *time.Timer {
	return time.AfterFunc(wait, func() { c.end(errSilent) })
}

// Send gives an upload a nonce, sends it, and waits for its confirmation. If none comes, the connection ends.
func (c *Conn) Send(upload Upload) (Confirmation, error) {
	box, channel := KeyOf(c.client.Key), Batches
	if len(upload.Data) == 0 {
		channel = Heartbeats
	}
	upload.Nonce = rand.Text()
	message, err := upload.Seal(c.client.Key)
	if err != nil {
		return Confirmation{}, err
	}

	// A clone shares the inbox, and the answers to it must not leave this one no room.
	for len(c.inbox) > 0 {
		<-c.inbox
	}
	defer c.endAfter(patience(len(message))).Stop()
	if err := c.nats.Publish(channel.Of(box), message); err != nil {
		return Confirmation{}, err
	}
	for {
		select {
		case <-c.life.Done():
			return Confirmation{}, context.Cause(c.life)
		case answer := <-c.inbox:
			if confirmation, err := OpenConfirmation(c.client.Code.HQ, box, upload.Nonce, answer.Data); err == nil {
				return confirmation, nil
			}
		}
	}
}

// Context ends when the connection does, and its cause says why.
func (c *Conn) Context() context.Context { return c.life }

// Close ends the connection.
func (c *Conn) Close() {
	c.end(net.ErrClosed)
	if c.nats != nil {
		c.nats.Close()
	}
}
