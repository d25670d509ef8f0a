package link

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/shared/problem"
)

// codePrefix names the format, and keeps a code from starting like a flag.
const codePrefix = "tb1_"

var codeEncoding = base64.RawURLEncoding.Strict()

// Code is all that a box needs to find HQ, to trust it, and to be let in as one store.
type Code struct {
	// URL is the only address that the box dials.
	URL           string
	Tenant, Store string
	// HQ is the key that signs what HQ says.
	HQ Key
	// Pin names HQ's own certificate authority.
	Pin    Pin
	Secret Secret
}

// Secret lets one box in. HQ stores only its digest.
type Secret [16]byte

// Pin is the digest of a certificate's public key.
type Pin [sha256.Size]byte

// PinOf returns a certificate's pin.
func PinOf(cert *x509.Certificate) Pin { return sha256.Sum256(cert.RawSubjectPublicKeyInfo) }

// Text writes the code as one word, with a checksum that tells a bad copy from a wrong code.
func (c Code) Text() string {
	b := slices.Concat(c.HQ[:], c.Pin[:], c.Secret[:])
	for _, text := range [...]string{c.URL, c.Tenant, c.Store} {
		b = appendField(b, text)
	}
	return codePrefix + codeEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b)))
}

// ParseCode reads what Text wrote. It ignores white space, which mail and chat programs add.
func ParseCode(text string) (c Code, err error) {
	text = strings.Join(strings.Fields(text), "")
	b, _ := codeEncoding.DecodeString(strings.TrimPrefix(text, codePrefix)) // Any damage shows when it is written again.
	f := fields{rest: b}
	f.fill(c.HQ[:])
	f.fill(c.Pin[:])
	f.fill(c.Secret[:])
	c.URL, c.Tenant, c.Store = string(f.field()), string(f.field()), string(f.field())
	if c.Text() != text {
		return Code{}, problem.Invalid("join_code_damaged", "The join code is damaged or incomplete. Copy all of it again.")
	}
	if _, err := ParseURL(c.URL); err != nil {
		return Code{}, err
	}
	return c, nil
}

// ParseURL reads an address for HQ. Plain HTTP would show the secret and the sales to the network, so it is allowed
// only where there is none.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" || u.User != nil || strings.ContainsAny(text, "?#") {
		return nil, problem.Invalid("bad_hq_url", "%q is not an address for HQ. Use one such as https://hq.example.com:8444.", text)
	}
	if u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return nil, problem.Invalid("bad_hq_url", "Plain http is allowed only to this machine. Use https://%s.", u.Host)
	}
	return u, nil
}
