package link

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/problem"
)

var hq, box, stranger = keyFrom(1), keyFrom(2), keyFrom(3)

func keyFrom(b byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{b}, ed25519.SeedSize))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Boxes and HQs of different releases depend on this layout. It was written out apart from the code.
func TestUploadFormat(t *testing.T) {
	e := event.Entry{Epoch: 7, Seq: 1, AtMillis: 300, Actor: "a", Kind: event.Kind{Type: "t", Version: 2}, Subject: "s", Payload: []byte("{}")}
	u := Upload{Nonce: "n", Today: "2027-01-02", Currency: "CNY", Heads: Cursors{e.Cursor()}, Data: AppendEntry(nil, &e)}

	header := `{"nonce":"n","today":"2027-01-02","currency":"CNY","heads":[{"Epoch":7,"Seq":1,"Hash":"` + strings.Repeat("A", 43) + `="}]}`
	want := "00" + "8701" + hex.EncodeToString([]byte(header)) + "0701ac0202" + "0161" + "0174" + "0173" + "027b7d" + strings.Repeat("00", 32)
	if got := hex.EncodeToString(must(u.Seal(box))[ed25519.SignatureSize:]); got != want {
		t.Errorf("the upload is\n%s, want\n%s", got, want)
	}
}

func TestAnUploadArrivesWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(rapid.Make[event.Entry](), 1, 40).Draw(t, "entries")
		var u Upload
		for i := range entries {
			u.Data = AppendEntry(u.Data, &entries[i])
		}
		message := must(u.Seal(box))
		got := must(ReadEntries(must(OpenUpload(KeyOf(box), message)).Data))
		if diff := cmp.Diff(entries, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}

		if _, err := ReadEntries(u.Data[:len(u.Data)-rapid.IntRange(1, 32).Draw(t, "cut")]); err == nil {
			t.Fatal("entries that were cut short were read")
		}
		message[rapid.IntRange(0, len(message)-1).Draw(t, "at")] ^= 1
		if _, err := OpenUpload(KeyOf(box), message); err == nil {
			t.Fatal("an altered upload was opened")
		}
	})
}

func TestInflationIsBounded(t *testing.T) {
	for size, fits := range map[int]bool{MaxDataBytes: true, MaxMessageBytes + 1: false, 32 << 20: false} {
		message := must((&Upload{Data: make([]byte, size)}).Seal(box))
		if _, err := OpenUpload(KeyOf(box), message); (err == nil) != fits || len(message) > size/100 {
			t.Errorf("%d bytes went as %d, and opened with error %v", size, len(message), err)
		}
	}
}

func TestAConfirmationAnswersOneUpload(t *testing.T) {
	genuine := Confirmation{To: KeyOf(box).String(), Nonce: "now"}
	must(OpenConfirmation(KeyOf(hq), KeyOf(box), "now", must(genuine.Seal(hq))))

	for name, message := range map[string][]byte{
		"stale":                      must((&Confirmation{To: genuine.To, Nonce: "then"}).Seal(hq)),
		"for another box":            must((&Confirmation{To: KeyOf(stranger).String(), Nonce: "now"}).Seal(hq)),
		"from a stranger":            must(genuine.Seal(stranger)),
		"signed for another purpose": must(forAdmission.seal(hq, genuine, nil)),
		"empty":                      nil,
	} {
		if _, err := OpenConfirmation(KeyOf(hq), KeyOf(box), "now", message); err == nil {
			t.Errorf("a confirmation that was %s was taken", name)
		}
	}
}

func TestALoginHoldsForOneChallenge(t *testing.T) {
	signature := base64.RawURLEncoding.EncodeToString(forLogin.sign(box, []byte("first")))
	for nonce, want := range map[string]bool{"first": true, "second": false} {
		if _, ok := CheckLogin(KeyOf(box).String(), signature, []byte(nonce)); ok != want {
			t.Errorf("against the %s challenge the login held: %v", nonce, ok)
		}
	}
}

func TestAnyDamageToACodeIsNoticed(t *testing.T) {
	code := Code{URL: "https://hq.example:8444", Tenant: "面馆", Store: "north", HQ: KeyOf(hq), Pin: Pin{1}, Secret: Secret{2}}
	text := code.Text()
	if got, err := ParseCode(" " + text[:70] + "\r\n" + text[70:] + "\n"); got != code {
		t.Fatalf("a wrapped code came back as %+v, %v", got, err)
	}
	for i := range text {
		for _, damaged := range []string{text[:i], text[:i] + text[i+1:], text[:i] + string(text[i]^1) + text[i+1:]} {
			if _, err := ParseCode(damaged); problem.CodeOf(err) != "join_code_damaged" {
				t.Fatalf("%s: got %v", damaged, err)
			}
		}
	}
	code.URL = "http://hq.example"
	if _, err := ParseCode(code.Text()); problem.CodeOf(err) != "bad_hq_url" {
		t.Errorf("a code for plain HTTP: got %v", err)
	}
}

func TestURLs(t *testing.T) {
	for text, want := range map[string]string{
		"https://hq.example":           "hq.example:443",
		"https://hq.example:8444/pos/": "hq.example:8444",
		"http://localhost":             "localhost:80",
		"http://127.0.0.1:8444":        "127.0.0.1:8444",
		"http://[::1]:8444":            "[::1]:8444",
		"http://192.168.1.2":           "",
		"http://localhost.example":     "",
		"https://user@hq.example":      "",
		"https://hq.example/?x":        "",
		"nats://hq.example":            "",
		"hq.example:8444":              "",
		"https://":                     "",
	} {
		var got string
		if u, err := ParseURL(text); err == nil {
			got = address(u)
		}
		if got != want {
			t.Errorf("%s is dialled as %q, want %q", text, got, want)
		}
	}
}
