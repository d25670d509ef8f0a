package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
)

// A screen is a kitchen screen's end of the event stream.
type screen struct {
	stream io.Closer
	full   chan struct{} // closed once the expected tickets are in
	ended  chan struct{}

	// To be read only after ended is closed.
	seen sightings // by order id
	err  error
}

// attachScreen returns once the box has accepted the stream. The caller must
// call detach.
func attachScreen(ctx context.Context, box *stack, expected int) (*screen, error) {
	stream, err := box.get(ctx, "/v1/events")
	if err != nil {
		return nil, err
	}
	s := &screen{stream: stream, full: make(chan struct{}), ended: make(chan struct{}), seen: sightings{}}
	go func() {
		defer close(s.ended)
		s.err = s.read(bufio.NewReader(stream), expected)
	}()
	return s, nil
}

// wait waits until the expected number of tickets have been shown.
func (s *screen) wait(ctx context.Context) error {
	select {
	case <-s.full:
		return nil
	case <-s.ended:
		return fmt.Errorf("the kitchen screen's stream ended after %d orders: %w", len(s.seen), s.err)
	case <-ctx.Done():
		return fmt.Errorf("the kitchen screen showed only %d orders: %w", len(s.detach()), ctx.Err())
	}
}

// detach hangs up, and returns what was shown. It may be called again.
func (s *screen) detach() sightings {
	_ = s.stream.Close()
	<-s.ended
	return s.seen
}

func (s *screen) read(stream *bufio.Reader, expected int) error {
	for {
		name, data, err := readEvent(stream)
		if err != nil {
			return err
		}
		at := time.Now()
		if name != "ticket" {
			continue
		}
		var ticket struct {
			Order string `json:"order"`
		}
		if err := json.Unmarshal([]byte(data), &ticket); err != nil {
			return fmt.Errorf("read a ticket: %w", err)
		}
		s.seen[ticket.Order] = append(s.seen[ticket.Order], at)
		if expected--; expected == 0 {
			close(s.full)
		}
	}
}

// readEvent reads up to the blank line on which a browser would act.
func readEvent(stream *bufio.Reader) (name, data string, err error) {
	for {
		line, err := stream.ReadString('\n')
		if err != nil {
			return "", "", err
		}
		line = strings.TrimRight(line, "\r\n")
		if line == "" {
			return name, data, nil
		}
		switch field, value, _ := strings.Cut(line, ":"); field {
		case "event":
			name = strings.TrimSpace(value)
		case "data":
			data += value
		}
	}
}
