// Package jsondoc reads and writes the values of json and jsonb.
//
// Both are held as text: json as it was written, and jsonb in the normal form in
// which PostgreSQL prints it. One set of accessors therefore serves both, every
// part of a document is a substring of it, and printing costs nothing.
package jsondoc

import (
	"iter"
	"strings"

	"github.com/embersql/ember/sql/types/internal/ascii"
)

// Value is valid JSON with no space around it. The empty Value means none.
type Value string

// Root returns the value that a valid document holds.
func Root(document string) Value { return Value(ascii.TrimSpace(document)) }

// Kind is the type of a JSON value.
type Kind uint8

// The kinds, in the order in which jsonb sorts them.
const (
	Missing Kind = iota
	Null
	String
	Number
	Boolean
	Array
	Object
)

func (k Kind) String() string {
	return [...]string{"", "null", "string", "number", "boolean", "array", "object"}[k]
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v == "" {
		return Missing
	}
	switch v[0] {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	return Number
}

// IsScalar reports whether v is neither an array nor an object.
func (v Value) IsScalar() bool { return v.Kind() < Array }

// between marks the bytes that come between a container's keys and values.
var between = [256]bool{' ': true, '\t': true, '\n': true, '\r': true, ',': true, ':': true}

// next returns the first key or value at or after i in a container, and its end.
func (v Value) next(i int) (item Value, end int) {
	for between[v[i]] {
		i++
	}
	switch v[i] {
	case '"':
		end = v.StringEnd(i)
	case '{', '[':
		end = v.containerEnd(i)
	default:
		for end = i; !between[v[end]] && v[end] != '}' && v[end] != ']'; {
			end++
		}
	}
	return v[i:end], end
}

// StringEnd returns the position just past the string that starts at position i.
func (v Value) StringEnd(i int) int {
	for i++; v[i] != '"'; i++ {
		if v[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func (v Value) containerEnd(i int) int {
	for depth := 0; ; i++ {
		switch v[i] {
		case '"':
			i = v.StringEnd(i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}

// Elements yields the elements of an array, and nothing for another kind.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != Array {
			return
		}
		for element, i := v.next(1); element != "" && yield(element); {
			element, i = v.next(i)
		}
	}
}

// Members yields the keys and values of an object, and nothing for another kind.
func (v Value) Members() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		if v.Kind() != Object {
			return
		}
		for key, i := v.next(1); key != ""; key, i = v.next(i) {
			var value Value
			if value, i = v.next(i); !yield(key, value) {
				return
			}
		}
	}
}

// Len counts an array's elements or an object's members.
func (v Value) Len() int {
	n := 0
	for range v.Elements() {
		n++
	}
	for range v.Members() {
		n++
	}
	return n
}

// Index returns an element of an array. Negative positions count from the end.
func (v Value) Index(position int) Value {
	if position < 0 {
		position += v.Len()
	}
	for element := range v.Elements() {
		if position == 0 {
			return element
		}
		position--
	}
	return ""
}

// Field returns a member of an object. Of json's repeated keys the last counts;
// normal says that there are none, as in jsonb.
func (v Value) Field(name string, normal bool) (found Value) {
	if v.Kind() != Object {
		return ""
	}
	for key, i := v.next(1); key != ""; key, i = v.next(i) {
		var value Value
		// Most keys differ in their first byte.
		if value, i = v.next(i); len(key) >= len(name)+2 && (name == "" || key[1] == name[0] || key[1] == '\\') && key.Is(name) {
			if found = value; normal {
				break
			}
		}
	}
	return found
}

// Is reports whether v is the given string.
func (v Value) Is(text string) bool { return len(v) >= len(text)+2 && v[0] == '"' && v.Text() == text }

// Text returns a string's contents, and the JSON of any other value.
func (v Value) Text() string {
	switch {
	case v.Kind() != String:
		return string(v)
	case strings.IndexByte(string(v), '\\') < 0:
		return string(v[1 : len(v)-1])
	}
	return string(appendUnescaped(nil, string(v[1:len(v)-1])))
}
