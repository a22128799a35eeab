package sql

import (
	"strconv"
	"strings"

	"github.com/embersql/ember/sql/types/jsondoc"
)

//go:generate go run ./gen tree_reader_nodes.go

// treeReader reads the JSON in which the C parser writes its trees, which is valid and has no spaces.
// Asking it for protobuf makes parsing over twice as slow: that encoder tries every kind of node on each.
type treeReader struct{ rest string }

// more moves to the next item of an object or array, or else past its end.
func (r *treeReader) more() bool {
	passed := r.take(1)
	if passed == "}" || passed == "]" {
		return false
	}
	if passed != "," && (r.rest[0] == '}' || r.rest[0] == ']') {
		r.take(1)
		return false
	}
	return true
}

func (r *treeReader) take(n int) (taken string) {
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *treeReader) key() string {
	return strings.Trim(r.take(strings.IndexByte(r.rest, ':')+1), `":`)
}

// borrowedText returns a string that may keep all of the JSON alive.
func (r *treeReader) borrowedText() string {
	return jsondoc.Value(r.take(jsondoc.Value(r.rest).StringEnd(0))).Text()
}

func (r *treeReader) text() string { return strings.Clone(r.borrowedText()) }

func (r *treeReader) word() string { return r.take(strings.IndexAny(r.rest, ",}]")) }

func (r *treeReader) boolean() bool { return r.word() == "true" }

// integer also serves for the fields of floats, which only PostgreSQL's planner fills.
func (r *treeReader) integer() int64 {
	n, _ := strconv.ParseInt(r.word(), 10, 64)
	return n
}
