package access

import (
	"slices"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/problem"
)

const maxStaff = 500

// Role is a set of rights.
type Role string

// The roles.
const (
	Manager Role = "manager"
	Cashier Role = "cashier"
	Waiter  Role = "waiter"
)

// Member is one of the staff.
type Member struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Role Role   `json:"role" enum:"manager,cashier,waiter"`
}

type member struct {
	Member
	PIN pinHash `json:"pin"`
}

func (r *roster) member(id string) *member {
	if i := slices.IndexFunc(r.Staff, func(m member) bool { return m.ID == id }); i >= 0 {
		return &r.Staff[i]
	}
	return nil
}

var (
	errNoSuchMember = problem.NotFound("no_such_staff", "There is no such member of staff.")
	errLastManager  = problem.Conflict("last_manager", "The store must keep one manager. Add another first.")
	errBlankName    = problem.Invalid("blank_name", "Give a name.")
)

// putMember adds m if it has no id, and otherwise replaces the member with its id. With no PIN, the old one stays.
func (a *Access) putMember(tx *journal.Tx, m member) (Member, error) {
	r := a.edit(tx)
	m.Name = strings.TrimSpace(m.Name)
	switch old := r.member(m.ID); {
	case m.Name == "":
		return Member{}, errBlankName
	case m.ID != "" && old == nil:
		return Member{}, errNoSuchMember
	case slices.ContainsFunc(r.Staff, func(other member) bool { return other.Name == m.Name && other.ID != m.ID }):
		return Member{}, problem.Conflict("name_taken", "Someone is already called %s. Add a surname or an initial.", m.Name).With("name", m.Name)
	case old == nil && m.PIN.isZero():
		return Member{}, problem.Invalid("pin_required", "Give a PIN of 4 to 12 digits.")
	case old == nil && len(r.Staff) == maxStaff:
		return Member{}, problem.Conflict("too_many_staff", "A store has at most %d staff. Remove someone who has left.", maxStaff)
	case old == nil:
		m.ID = tx.NewID()
		r.Staff = append(r.Staff, m)
	case m.PIN.isZero():
		m.PIN = old.PIN
		*old = m
	default:
		*old = m
		r.signOutElsewhere(m.ID, tx.Actor().Device)
	}
	if !r.hasManager() {
		return Member{}, errLastManager
	}
	// The journal goes to HQ and is kept for ever, which is no place for the hash of a short PIN.
	return m.Member, a.save(tx, r, "staff.saved", m.ID, m.Member)
}

func (a *Access) removeMember(tx *journal.Tx, id string) error {
	r := a.edit(tx)
	if r.member(id) == nil {
		return errNoSuchMember
	}
	if r.Staff = slices.DeleteFunc(r.Staff, func(m member) bool { return m.ID == id }); !r.hasManager() {
		return errLastManager
	}
	return a.save(tx, r, "staff.removed", id, struct{}{})
}

func (r *roster) hasManager() bool {
	return slices.ContainsFunc(r.Staff, func(m member) bool { return m.Role == Manager })
}
