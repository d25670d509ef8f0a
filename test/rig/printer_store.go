package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/shared/api"
)

// A PrintingStore is the real box with a menu of one dish, for the tests of printers.
// Its data folder and its port last through restarts.
type PrintingStore struct {
	api.Client
	// Process is the daemon that was started last.
	Process            *Process
	program, dir, addr string
}

// NewPrintingStore stocks a store in dir, and does not start it.
func NewPrintingStore(ctx context.Context, program, dir string) (*PrintingStore, error) {
	addr, err := FreeAddr()
	menu := filepath.Join(dir, "menu.csv")
	if err := errors.Join(err, os.WriteFile(menu, []byte("code,name,price\nnoodles,牛肉面,18\n"), 0o600)); err != nil {
		return nil, err
	}
	s := &PrintingStore{Client: api.Client{URL: "http://" + addr}, program: program, dir: filepath.Join(dir, "data"), addr: addr}
	if _, err := s.Run(ctx, "menu", "import", menu); err != nil {
		return nil, err
	}
	s.Token, err = s.Run(ctx, "token")
	return s, err
}

// Dir returns the data folder.
func (s *PrintingStore) Dir() string { return s.dir }

// Run runs one of the box's commands.
func (s *PrintingStore) Run(ctx context.Context, args ...string) (string, error) {
	return Run(ctx, s.program, append(args, "--data", s.dir)...)
}

// Transcript runs one of the box's commands, and returns what it wrote to each stream.
func (s *PrintingStore) Transcript(ctx context.Context, args ...string) (stdout, stderr string, err error) {
	var out, errs strings.Builder
	cmd := command(ctx, s.program, append(args, "--data", s.dir)...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	runtime.LockOSThread() // The kernel ties a child to the thread that made it.
	defer runtime.UnlockOSThread()
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// Start starts the daemon, and waits until it takes commands.
func (s *PrintingStore) Start(ctx context.Context, flags ...string) (err error) {
	if s.Process, err = Start(s.program, append([]string{"serve", "--data", s.dir, "--listen", s.addr}, flags...)...); err != nil {
		return err
	}
	return s.Process.WaitHealthy(ctx, s.URL)
}

// Close kills the daemon, if there is one.
func (s *PrintingStore) Close() {
	if s.Process != nil {
		s.Process.Kill()
	}
}

// Sell sells a table some lines for cash. The table's name is also the idempotency key.
func (s *PrintingStore) Sell(ctx context.Context, table string, lines int) error {
	cart := make([]map[string]any, lines)
	for i := range cart {
		cart[i] = map[string]any{"item": "noodles", "quantity": 1, "note": fmt.Sprint("for guest ", i+1)}
	}
	till := s.Client
	till.Key = table
	return till.Call(ctx, "POST /v1/orders",
		map[string]any{"table": table, "lines": cart, "payments": []map[string]any{{"method": "cash", "amount": 1800 * lines}}}, nil)
}

// PrintStatus is what the tills are told about printing.
type PrintStatus struct {
	Printers []struct {
		Name    string `json:"name"`
		State   string `json:"state"`
		Detail  string `json:"detail"`
		Waiting int    `json:"waiting"`
	} `json:"printers"`
	Unknown []struct {
		ID    string `json:"id"`
		Title string `json:"title"`
	} `json:"unknown"`
	Problems []string `json:"problems"`
}

// Status asks for that.
func (s *PrintingStore) Status(ctx context.Context) (status PrintStatus, err error) {
	err = s.Call(ctx, "GET /v1/printers", nil, &status)
	return status, err
}

// Await waits until the printers are as wanted, each as its name, its state and its count of waiting tickets.
func (s *PrintingStore) Await(ctx context.Context, want ...string) (status PrintStatus, err error) {
	err = s.Process.WaitReady(ctx, func(ctx context.Context) (err error) {
		status, err = s.Status(ctx)
		var got []string
		for _, p := range status.Printers {
			got = append(got, fmt.Sprint(p.Name, " ", p.State, " ", p.Waiting))
		}
		if err == nil && !slices.Equal(got, want) {
			err = fmt.Errorf("the printers are %+v, not %q", status.Printers, want)
		}
		return err
	})
	return status, err
}
