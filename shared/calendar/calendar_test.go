package calendar_test

import (
	"testing"
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
)

func TestDate(t *testing.T) {
	for _, c := range []struct {
		zone, at string
		want     calendar.Date
	}{
		{"America/Regina", "2027-03-02T01:00:00Z", "2027-03-01"}, // 19:00 at UTC-6
		{"Asia/Shanghai", "2027-01-01T23:30:00+08:00", "2027-01-01"},
		{"Asia/Shanghai", "2027-01-02T01:30:00+08:00", "2027-01-01"},
		{"Asia/Shanghai", "2027-01-02T04:00:00+08:00", "2027-01-02"},
		{"Asia/Shanghai", "2027-01-01T03:59:59+08:00", "2026-12-31"},
		{"Europe/Berlin", "2027-03-28T04:00:00+02:00", "2027-03-28"}, // three hours after midnight
		{"Europe/Berlin", "2027-10-31T03:30:00+01:00", "2027-10-30"}, // four and a half
	} {
		cal, err := calendar.New(c.zone, "04:00")
		if err != nil {
			t.Fatal(err)
		}
		at, _ := time.Parse(time.RFC3339, c.at)
		if got := cal.Date(at); got != c.want {
			t.Errorf("%s in %s is on %s, want %s", c.at, c.zone, got, c.want)
		}
	}
}

func TestRefusesWhatIsNoZoneOrTime(t *testing.T) {
	for _, c := range [][2]string{{"Mars/Olympus", "04:00"}, {"UTC", "25:00"}, {"UTC", ""}} {
		if _, err := calendar.New(c[0], c[1]); err == nil {
			t.Errorf("%q was accepted", c)
		}
	}
}
