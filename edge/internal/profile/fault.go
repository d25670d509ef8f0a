package profile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Fault is what is wrong with a profile's file.
type Fault struct {
	File string
	// Line is zero if the file does not set the field.
	Line int
	// Field is empty if the file cannot be read as TOML at all.
	Field   string
	Problem string
}

func (f *Fault) Error() string {
	place := f.File
	if f.Line > 0 {
		place += fmt.Sprintf(":%d", f.Line)
	}
	if f.Field != "" {
		place += ": " + f.Field
	}
	return place + ": " + f.Problem
}

// decodeFault puts the decoder's error in the words of one who edits the file.
func decodeFault(err error) *Fault {
	fault := &Fault{Problem: err.Error()}
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = at.Position()
		fault.Field, fault.Problem = strings.Join(at.Key(), "."), strings.TrimPrefix(at.Error(), "toml: ")
	}
	if _, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		fault.Problem = "is not a key of a profile"
	}
	// The decoder speaks of Go's types here.
	if strings.HasPrefix(fault.Problem, "cannot ") {
		fault.Problem = "has the wrong kind of value"
	}
	return fault
}

// keyLines returns the line on which each key or table is first named, by its dotted path.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	for table := ""; parser.NextExpression(); {
		node, path := parser.Expression(), ""
		if node.Kind == unstable.KeyValue {
			path = table
		}
		for keys := node.Key(); keys.Next(); path += "." {
			if path += string(keys.Node().Data); lines[path] == 0 {
				lines[path] = parser.Shape(keys.Node().Raw).Start.Line
			}
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
	}
	return lines
}
