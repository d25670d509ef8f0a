package binaries_test

import (
	"reflect"
	"testing"
)

func TestTheKitchensBoardOutlivesAKill(t *testing.T) {
	t.Parallel()
	box := newDaemon(t, boxProgram)
	box.run("menu", "import", write(t, "menu.csv", menu))
	box.Token = box.run("token")
	box.start()
	post := func(path, body string) (answer map[string]any) {
		must(t, box.Call(t.Context(), "POST /v1/"+path, []byte(body), &answer))
		return answer
	}
	type board struct {
		Tickets []map[string]any `json:"tickets"`
		Made    []map[string]any `json:"made"`
	}
	look := func() (b board) {
		must(t, box.Call(t.Context(), "GET /v1/kitchen/tickets", nil, &b))
		return b
	}

	const round = `{"table":"A1","lines":[{"item":"noodles","quantity":2},{"item":"tea","quantity":1}]}`
	post("orders", round)
	bill := post("orders", round)
	post("orders/"+bill["id"].(string)+"/voids", `{"lines":[{"id":"3","quantity":1}],"reason":"one is enough"}`)
	tickets := look().Tickets
	post("kitchen/tickets/"+tickets[0]["id"].(string)+"/bump", "")
	post("kitchen/tickets/"+tickets[1]["id"].(string)+"/lines/1/bump", "")
	before := look()
	must(t, differ([2]int{len(before.Tickets), len(before.Made)}, [2]int{1, 1}))

	box.process.Kill()
	box.start()
	if after := look(); !reflect.DeepEqual(after, before) {
		t.Fatalf("got %v, want %v", after, before)
	}
}
