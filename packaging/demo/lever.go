package main

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

//go:embed lever.html
var leverPage string

// lever cuts and restores the store's link, from a page or from the keyboard.
type lever struct {
	link     *rig.Relay
	listener net.Listener
	path     string
	url      string
}

func newLever(link *rig.Relay) (*lever, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	path := "/" + rand.Text()
	return &lever{link, listener, path, "http://" + listener.Addr().String() + path}, nil
}

func (l *lever) pull() {
	if l.link.IsCut() {
		l.link.Restore()
		fmt.Println("The link is back. Watch HQ catch up.")
		return
	}
	l.link.Cut()
	fmt.Println("The link is cut. Keep selling.")
}

func (l *lever) followKeyboard(keys io.Reader) {
	for lines := bufio.NewScanner(keys); lines.Scan(); {
		l.pull()
	}
}

func (l *lever) serve(ctx context.Context) error {
	page := template.Must(template.New("").Parse(leverPage))
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+l.path, func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, l.link.IsCut()) })
	mux.HandleFunc("POST "+l.path, func(w http.ResponseWriter, r *http.Request) {
		l.pull()
		http.Redirect(w, r, l.path, http.StatusSeeOther)
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(l.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
