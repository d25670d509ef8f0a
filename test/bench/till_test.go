package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func fakeStack(t *testing.T, handler http.HandlerFunc) *stack {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &stack{name: "fake", addr: server.Listener.Addr().String(), token: "secret", opened: time.Now()}
}

func openTill(t *testing.T, s *stack) *till {
	t.Helper()
	tills, err := openTills(t.Context(), s, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { closeTills(tills) })
	return tills[0]
}

func TestTillSellsUnderNewKeysOnOneConnection(t *testing.T) {
	keys := make(chan string, 1)
	client := openTill(t, fakeStack(t, func(w http.ResponseWriter, r *http.Request) {
		keys <- r.Header.Get("Idempotency-Key")
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(body)
	}))

	used := map[string]bool{}
	// net/http sends the long answer in chunks.
	for _, body := range []string{"short", strings.Repeat("long", 5000), "again"} {
		answer, err := client.sell(sale{body: []byte(body)})
		if err != nil || string(answer) != body {
			t.Fatalf("sent %d bytes and got back %d: %v", len(body), len(answer), err)
		}
		key := <-keys
		if len(key) != len(keyShape) || used[key] {
			t.Errorf("key %q is malformed or used", key)
		}
		used[key] = true
	}
}

func TestTillFailsOnARefusal(t *testing.T) {
	client := openTill(t, fakeStack(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "sold out", http.StatusConflict)
	}))
	if _, err := client.sell(sale{}); err == nil || !strings.Contains(err.Error(), "409: sold out") {
		t.Errorf("error = %v, want the status and the reason", err)
	}
}
