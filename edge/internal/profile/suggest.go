package profile

import (
	"slices"
	"strings"
	"unicode"
)

// Suggest guesses a USB printer's profile, and is never nil. It is for a person to confirm with a test page, since
// makers share USB numbers even between 58 and 80 mm models.
func (l *Library) Suggest(vid, pid uint16, ieee1284ID string) *Profile {
	name := fold(deviceName(ieee1284ID))
	product, vendor := usbIDs(vid, pid)
	best, bestScore := l.fallback, []int{0, 0, 0}
	for _, p := range l.sound {
		// In order of weight. The longest name wins, because "TM-T20II" is also a part of "TM-T20III".
		score := []int{0, 0, 0}
		for _, part := range p.DeviceNames {
			if part := fold(part); strings.Contains(name, part) {
				score[0] = max(score[0], len(part))
			}
		}
		if slices.Contains(p.USB, product) {
			score[1] = 1
		}
		if slices.Contains(p.USB, vendor) {
			score[2] = 1
		}
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = p, score
		}
	}
	return best
}

// deviceName picks the model out of an ID such as "MFG:EPSON;CMD:ESC/POS;MDL:TM-T20II;".
func deviceName(ieee1284ID string) string {
	for field := range strings.SplitSeq(ieee1284ID, ";") {
		if key, value, _ := strings.Cut(field, ":"); fold(key) == "mdl" || fold(key) == "model" {
			return value
		}
	}
	return ""
}

// fold drops case, spaces and hyphens, which differ between a model's case and its firmware.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
