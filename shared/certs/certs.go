// Package certs is a program's own certificate authority, for HTTPS where there is no public name and no internet.
package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tillbox/tillbox/shared/datadir"
)

const (
	fileName = "ca.pem"
	day      = 24 * time.Hour
)

// Authority signs the certificates that one program serves.
type Authority struct {
	root tls.Certificate

	mu   sync.Mutex
	leaf *tls.Certificate
}

// Load opens the folder's authority, creating it the first time.
func Load(dir *datadir.Dir, program string) (*Authority, error) {
	data, err := dir.Keep(fileName, func() ([]byte, error) { return createRoot(program) })
	if err != nil {
		return nil, err
	}
	root, err := tls.X509KeyPair(data, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir.Path(fileName), err)
	}
	return &Authority{root: root}, nil
}

func createRoot(program string) ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: program + " " + rand.Text()[:6]},
		// The dates are fixed because a box may first boot with no idea of the time.
		NotBefore: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
		NotAfter:  time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC),
		KeyUsage:  x509.KeyUsageCertSign,
		IsCA:      true, BasicConstraintsValid: true, MaxPathLenZero: true,
		// A tablet that trusts this authority must not be open to a forged bank site if the box is stolen.
		PermittedDNSDomains: []string{"local", "localhost"},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	return append(encodePEM("CERTIFICATE", cert), encodePEM("PRIVATE KEY", secret)...), err
}

func encodePEM(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

// Root is the certificate that clients trust or pin.
func (a *Authority) Root() *x509.Certificate { return a.root.Leaf }

// RootPEM is Root as a file to install.
func (a *Authority) RootPEM() []byte { return encodePEM("CERTIFICATE", a.Root().Raw) }

// Certificate returns the certificate to serve, followed by the root.
// It signs a new one when the machine's address has changed or the old one is running out.
func (a *Authority) Certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now, ip := time.Now(), hello.Conn.LocalAddr().(*net.TCPAddr).IP
	if a.leaf != nil {
		old := a.leaf.Leaf
		if now.After(old.NotBefore) && now.Add(30*day).Before(old.NotAfter) && slices.ContainsFunc(old.IPAddresses, ip.Equal) {
			return a.leaf, nil
		}
	}
	leaf, err := a.sign(now, append(Addresses(), ip))
	if err == nil {
		a.leaf = leaf
	}
	return leaf, err
}

func (a *Authority) sign(now time.Time, ips []net.IP) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	names := []string{"localhost"}
	if host, err := os.Hostname(); err == nil {
		label, _, _ := strings.Cut(host, ".")
		names = append(names, label+".local")
	}
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:     pkix.Name{Organization: []string{a.Root().Subject.CommonName}},
		NotBefore:   now.Add(-30 * day),
		NotAfter:    now.Add(360 * day),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    names,
		IPAddresses: ips,
	}, a.Root(), key.Public(), a.root.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der, a.Root().Raw}, PrivateKey: key, Leaf: leaf}, err
}

// Addresses returns the machine's addresses, the likeliest to be reached from a tablet first. It is never empty.
func Addresses() []net.IP {
	var v4, v6 []net.IP
	addrs, _ := net.InterfaceAddrs() // With no network there is still loopback.
	for _, addr := range addrs {
		switch network, ok := addr.(*net.IPNet); {
		case !ok || !network.IP.IsGlobalUnicast():
		case network.IP.To4() != nil:
			v4 = append(v4, network.IP)
		default:
			v6 = append(v6, network.IP)
		}
	}
	return slices.Concat(v4, v6, []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback})
}
