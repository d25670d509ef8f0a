package link

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/certs"
	"github.com/tillbox/tillbox/shared/datadir"
	"github.com/tillbox/tillbox/shared/problem"
)

func admitting(w http.ResponseWriter, _ *http.Request) {
	_ = json.MarshalWrite(w, JoinAnswer{must(Admit(hq, KeyOf(box), Seat{Store: 1, Term: 1}))})
}

// joinAt joins with a code, and reaches the server whatever address the code holds.
func joinAt(t *testing.T, server *httptest.Server, code Code) error {
	_, err := Client{Code: code, Key: box, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}}.Join(t.Context(), nil)
	return err
}

func TestWhichCertificatesAreTrusted(t *testing.T) {
	authority := func() *certs.Authority {
		dir := must(datadir.Claim(t.TempDir(), "test", slog.New(slog.DiscardHandler)))
		defer dir.Close()
		return must(certs.Load(dir, "test"))
	}
	serve := func(config *tls.Config) *httptest.Server {
		server := httptest.NewUnstartedServer(http.HandlerFunc(admitting))
		server.TLS = config
		server.StartTLS()
		t.Cleanup(server.Close)
		return server
	}
	pinned, other := authority(), authority()
	own, public := serve(&tls.Config{GetCertificate: pinned.Certificate}), serve(nil)
	// Anyone can send the pinned root along with a certificate that it did not sign.
	borrowed := serve(&tls.Config{GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		cert := must(other.Certificate(hello))
		return &tls.Certificate{Certificate: [][]byte{cert.Certificate[0], pinned.Root().Raw}, PrivateKey: cert.PrivateKey}, nil
	}})

	// The system's roots are read once, and no other test here needs them.
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: public.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", roots)

	for _, c := range []struct {
		name    string
		server  *httptest.Server
		url     string
		trusted bool
	}{
		{"the pinned authority, by any name", own, "https://hq.example", true},
		{"a borrowed root", borrowed, "https://hq.example", false},
		{"the system's roots", public, "https://example.com", true},
		{"the system's roots, by another name", public, "https://hq.example", false},
	} {
		err := joinAt(t, c.server, Code{URL: c.url, HQ: KeyOf(hq), Pin: PinOf(pinned.Root())})
		if c.trusted && err != nil || !c.trusted && problem.CodeOf(err) != "hq_not_trusted" {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}

func TestOnlyHQsWordIsARefusalOrAnAdmission(t *testing.T) {
	var redirected atomic.Bool
	refusing := func(p *problem.Problem) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(p.Status)
			_ = json.MarshalWrite(w, p)
		}
	}
	for _, c := range []struct {
		name    string
		handler http.HandlerFunc
		refusal string
	}{
		{"a refusal", refusing(problem.Conflict("join_code_used", "used")), "join_code_used"},
		{"a fault", refusing(problem.Unavailable("internal", "later")), ""},
		{"a box", refusing(problem.NotFound("no_such_route", "what")), "hq_not_trusted"},
		{"another HQ", admitting, "hq_not_trusted"},
		{"a redirect", func(w http.ResponseWriter, r *http.Request) {
			redirected.Store(r.URL.Path == "/elsewhere")
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}, "hq_not_trusted"},
		{"some web site", http.NotFound, "hq_not_trusted"},
		{"a proxy with nothing behind it", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, ""},
		{"a busy proxy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }, ""},
	} {
		server := httptest.NewServer(c.handler)
		err := joinAt(t, server, Code{URL: server.URL, HQ: KeyOf(stranger)})
		server.Close()
		if err == nil || problem.CodeOf(err) != c.refusal || redirected.Load() {
			t.Errorf("%s: got %v, want the refusal %q and no redirect followed", c.name, err, c.refusal)
		}
	}
}
