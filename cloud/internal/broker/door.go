package broker

import (
	"context"
	"crypto/subtle"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tillbox/tillbox/shared/link"
)

// door decides who may connect. It replaces all of the server's own checks, so HQ comes through it too.
type door struct {
	Config
	life context.Context
	// hqToken never leaves the process.
	hqToken string
}

// Check admits HQ with every right, and a box that has joined with only its own.
func (d *door) Check(client server.ClientAuthentication) bool {
	login := client.GetOpts()
	if subtle.ConstantTimeCompare([]byte(login.Token), []byte(d.hqToken)) == 1 {
		return true
	}
	box, proved := link.CheckLogin(login.Nkey, login.Sig, client.GetNonce())
	if !proved {
		return false
	}

	ctx, cancel := context.WithTimeout(d.life, handshakeTimeout)
	defer cancel()
	known, err := d.Knows(ctx, box)
	if err != nil && d.life.Err() == nil {
		d.Log.Error("cannot look up a box", "error", err)
	}
	if !known {
		return false
	}
	publish, subscribe := link.Permissions(box)
	client.RegisterUser(&server.User{Username: box.String(), Permissions: &server.Permissions{
		Publish:   &server.SubjectPermission{Allow: publish},
		Subscribe: &server.SubjectPermission{Allow: subscribe},
	}})
	return true
}
