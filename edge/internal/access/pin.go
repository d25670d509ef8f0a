package access

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/tillbox/tillbox/shared/problem"
)

// pinRounds is modest, since signing in is a tap. No hash makes a short PIN strong: what guards it is that it
// works only on a paired till, and only for a few tries.
const pinRounds = 20_000

type pinHash struct {
	Salt   string `json:"salt"`
	Rounds int    `json:"rounds"`
	Sum    []byte `json:"sum"`
}

// hashPIN gives the zero hash for no PIN.
func hashPIN(pin string) (h pinHash, err error) {
	if pin != "" {
		h = pinHash{Salt: rand.Text(), Rounds: pinRounds}
		h.Sum, err = h.of(pin)
	}
	return h, err
}

func (h pinHash) of(pin string) ([]byte, error) {
	return pbkdf2.Key(sha256.New, pin, []byte(h.Salt), h.Rounds, sha256.Size)
}

func (h pinHash) isZero() bool { return h.Sum == nil }

func (h pinHash) matches(pin string) bool {
	sum, err := h.of(pin)
	return err == nil && hmac.Equal(sum, h.Sum)
}

const (
	freeTries = 5
	firstLock = 30 * time.Second
	// maxDoublings takes the lock to about an hour.
	maxDoublings = 7
)

// attempts counts tries at each person's PIN on each till, so that guessing on one till locks nobody out of another.
type attempts struct {
	mu    sync.Mutex
	tries map[target]tries
}

type target struct{ device, staff string }

type tries struct {
	count int
	last  time.Time
}

// take counts a try before the PIN is checked, so that tries sent together are counted too.
func (a *attempts) take(who target, now time.Time) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	t := a.tries[who]
	if t.count >= freeTries {
		if wait := firstLock<<min(t.count-freeTries, maxDoublings) - now.Sub(t.last).Abs(); wait > 0 {
			seconds := int(math.Ceil(wait.Seconds()))
			return problem.New(http.StatusTooManyRequests, "pin_locked", "Too many wrong PINs. Try again in %d seconds.", seconds).
				With("seconds", seconds)
		}
	}
	if a.tries == nil {
		a.tries = map[target]tries{}
	}
	a.tries[who] = tries{t.count + 1, now}
	return nil
}

func (a *attempts) forgive(who target) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.tries, who)
}
