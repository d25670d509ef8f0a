package link

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"sync"

	"github.com/goccy/go-json/v2"
	"github.com/klauspost/compress/zstd"
)

// A sealed message is a signature and then what it signs: one of these formats, and a body in that format.
// The body is a JSON header, to which later releases may add, and then raw data.
const (
	plain byte = iota
	compressed
)

// compressFromBytes leaves alone a single sale, which would save less than a packet.
const compressFromBytes = 2 << 10

var (
	deflater = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(MaxDataBytes), zstd.WithEncoderCRC(false))
	})
	inflater = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(MaxMessageBytes))
	})
)

func (p purpose) seal(signer ed25519.PrivateKey, header any, data []byte) ([]byte, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	body := append(appendField(nil, text), data...)

	message := make([]byte, ed25519.SignatureSize)
	if len(body) < compressFromBytes {
		message = append(append(message, plain), body...)
	} else {
		encoder, err := deflater()
		if err != nil {
			return nil, err
		}
		message = encoder.EncodeAll(body, append(message, compressed))
	}
	copy(message, p.sign(signer, message[ed25519.SignatureSize:]))
	return message, nil
}

// open checks the signature first, so that nothing from a stranger is inflated or parsed.
func (p purpose) open(signer Key, message []byte, header any) (data []byte, err error) {
	const n = ed25519.SignatureSize
	if len(message) <= n || !p.verify(signer, message[n:], message[:n]) {
		return nil, errors.New("the message is not signed by its sender")
	}
	body, err := inflate(message[n], message[n+1:])
	if err != nil {
		return nil, err
	}
	f := fields{rest: body}
	if err := json.Unmarshal(f.field(), header); err != nil {
		return nil, fmt.Errorf("read the message's header: %w", err)
	}
	return f.rest, nil
}

func inflate(format byte, body []byte) ([]byte, error) {
	switch format {
	case plain:
		return body, nil
	case compressed:
		decoder, err := inflater()
		if err != nil {
			return nil, err
		}
		return decoder.DecodeAll(body, nil)
	default:
		return nil, fmt.Errorf("message format %d is unknown to this program", format)
	}
}
