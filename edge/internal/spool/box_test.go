package spool

import (
	"bufio"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/goccy/go-json/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/schema"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/rows"
)

// patience only keeps a failing test from hanging.
const patience = 30 * time.Second

// box is a spool with a real journal and its routes. Its clock moves only when a test moves it.
type box struct {
	*Spool
	t      *testing.T
	path   string
	millis atomic.Int64
	server *api.Server
	// stop ends Run, and close closes the journal too.
	stop, close func()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// eventually waits until get returns want.
func eventually[T any](t *testing.T, get func() T, want T) {
	t.Helper()
	for start := time.Now(); time.Since(start) < patience; time.Sleep(2 * time.Millisecond) {
		if cmp.Equal(get(), want, cmpopts.EquateEmpty()) {
			return
		}
	}
	equal(t, get(), want)
}

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func newBox(t *testing.T, printers ...string) *box {
	t.Helper()
	b := &box{t: t, path: filepath.Join(t.TempDir(), "box.db")}
	b.millis.Store(noon.UnixMilli())
	b.open(printers)
	t.Cleanup(func() { b.close() })
	return b
}

func (b *box) open(printers []string) {
	b.t.Helper()
	log, metrics, hub := slog.New(slog.NewTextHandler(b.t.Output(), nil)), prometheus.NewRegistry(), new(live.Hub)
	j, err := journal.Open(b.t.Context(), journal.Config{
		Path: b.path, Migrations: schema.Migrations, Rand: rand.Reader, Log: slog.New(slog.DiscardHandler), Metrics: metrics,
		Now: func() time.Time { return time.UnixMilli(b.millis.Load()) },
	})
	must(b.t, err)
	b.stop = func() {}
	b.close = func() {
		b.stop()
		_, err := journal.Verify(context.Background(), j.Readers)
		must(b.t, err)
		must(b.t, j.Close())
	}
	b.Spool, err = Open(b.t.Context(), Config{Journal: j, Hub: hub, Log: log, Metrics: metrics, Printers: printers})
	must(b.t, err)

	rights := map[string][]auth.Right{"cashier": {Watch, Reprint, auth.ReadMetrics}, "cook": {Watch}}
	b.server = api.New(api.Config{Log: log, Metrics: metrics, Authenticate: func(_ context.Context, token string) (auth.Actor, error) {
		return auth.Actor{ID: token, Rights: rights[token]}, nil
	}})
	b.Routes(b.server)
	hub.Routes(b.server, log, func(*auth.Call) bool { return true })
}

// reopen stops the box and opens it again, without starting it.
func (b *box) reopen(printers ...string) {
	b.t.Helper()
	b.close()
	b.open(printers)
}

func (b *box) start() {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- b.Run(ctx) }()
	b.stop = sync.OnceFunc(func() {
		cancel()
		must(b.t, <-done)
	})
}

func (b *box) advance(d time.Duration) { b.millis.Add(d.Milliseconds()) }

func (b *box) do(command func(*journal.Tx) error) {
	b.t.Helper()
	must(b.t, b.cfg.Journal.Run(b.t.Context(), command))
}

func saying(text string) func() ticket.Ticket {
	return func() ticket.Ticket { return ticket.Ticket{Title: text, Rows: []ticket.Row{{Text: text}}} }
}

// print queues a ticket of one line for each text, all in one command.
func (b *box) print(station string, texts ...string) {
	b.t.Helper()
	b.do(func(tx *journal.Tx) error {
		for _, text := range texts {
			if err := b.Print(tx, station, saying(text)); err != nil {
				return err
			}
		}
		return nil
	})
}

// takeCash queues a pulse and a receipt.
func (b *box) takeCash(text string) {
	b.t.Helper()
	b.do(func(tx *journal.Tx) error {
		if err := b.OpenDrawer(tx); err != nil {
			return err
		}
		return b.Print(tx, Receipt, saying(text))
	})
}

func (b *box) query(query string) []string {
	b.t.Helper()
	found, err := rows.All(b.t.Context(), b.cfg.Journal.Readers, rows.Value[string], query)
	must(b.t, err)
	return found
}

// jobs lists the unfinished jobs as "state title".
func (b *box) jobs() []string {
	return b.query(`SELECT state || ' ' || iif(ticket IS NULL, 'pulse', title) FROM print_jobs ORDER BY id`)
}

func (b *box) call(method, path, token, key string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Idempotency-Key", key)
	b.server.ServeHTTP(answer, request)
	return answer
}

func get[T any](b *box, path string) (value T) {
	b.t.Helper()
	answer := b.call(http.MethodGet, path, "cook", "")
	equal(b.t, answer.Code, http.StatusOK)
	must(b.t, json.Unmarshal(answer.Body.Bytes(), &value))
	return value
}

func (b *box) listed() Printers { return get[Printers](b, "/v1/printers") }

func (b *box) paper() []Printout { return get[Printouts](b, "/v1/printouts").Printouts }

// decide reprints or dismisses a job, and returns the code of the refusal, if any.
func (b *box) decide(verb, id, token, key string) string {
	b.t.Helper()
	var answer struct {
		Code string `json:"code"`
	}
	must(b.t, json.Unmarshal(b.call(http.MethodPost, "/v1/print-jobs/"+id+"/"+verb, token, key).Body.Bytes(), &answer))
	return answer.Code
}

func (b *box) hasMetrics(lines ...string) {
	b.t.Helper()
	for _, line := range lines {
		eventually(b.t, func() bool {
			return strings.Contains(b.call(http.MethodGet, "/metrics", "cashier", "").Body.String(), line+"\n")
		}, true)
	}
}

// listen subscribes a screen to a topic, and returns a function that waits for its next news.
func listen[T any](b *box, topic string) func() T {
	b.t.Helper()
	server := httptest.NewServer(b.server.Local())
	b.t.Cleanup(server.Close)
	answer, err := (&http.Client{Timeout: patience}).Get(server.URL + "/v1/events")
	must(b.t, err)
	b.t.Cleanup(func() { _ = answer.Body.Close() })
	lines := bufio.NewScanner(answer.Body)
	return func() (news T) {
		b.t.Helper()
		for lines.Scan() {
			if lines.Text() == "event: "+topic && lines.Scan() {
				must(b.t, json.Unmarshal([]byte(strings.TrimPrefix(lines.Text(), "data: ")), &news))
				return news
			}
		}
		b.t.Fatalf("no news of %s: %v", topic, lines.Err())
		return news
	}
}
