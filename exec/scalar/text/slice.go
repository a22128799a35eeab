package text

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

var errNegativeLength = sqlerr.New(sqlerr.SubstringError, "negative substring length not allowed")

func slicing() []*function.Function {
	substring := scalar.Define("substring", "Returns the part that starts at a position, counting from 1, and has a length.",
		slices.Concat(substrings(types.Text, scalar.Skip), substrings(types.Bytea, skipBytes))...)
	return slices.Concat(
		substring, scalar.Alias("substr", substring),
		scalar.Define("left", "Returns the first n characters, or all but the last -n.",
			scalar.Total(textAndInt, types.Text, scalar.Cut2(left))),
		scalar.Define("right", "Returns the last n characters, or all but the first -n.",
			scalar.Total(textAndInt, types.Text, scalar.Cut2(right))),
		scalar.Define("split_part", "Returns the nth field between delimiters; a negative n counts from the end.",
			scalar.SafeWith(scalar.Partial(scalar.Args{types.Text, types.Text, types.Int4}, types.Text, scalar.Cut3(splitPart)),
				func(constants []types.Value) bool { return constants[1].Int != 0 })),
		scalar.Define("btrim", "Removes spaces, or the given characters, from both ends.", trimmer{start: true, end: true}.signatures()...),
		scalar.Define("ltrim", "Removes spaces, or the given characters, from the start.", trimmer{start: true}.signatures()...),
		scalar.Define("rtrim", "Removes spaces, or the given characters, from the end.", trimmer{end: true}.signatures()...),
	)
}

// skipper returns the length in bytes of the first n units of s, or of all of it.
type skipper = func(s []byte, n int64) int

func skipBytes(s []byte, n int64) int { return int(min(max(n, 0), int64(len(s)))) }

func substrings(t types.Type, skip skipper) []*function.Function {
	kernel := func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		start, count := args[1], args[2]
		if start.Const && count.Const && count.Min >= 0 && (t == types.Bytea || scalar.KnownASCII(args[0])) {
			return sliceBytes(c, args[0], start.Int(0)-1, start.Int(0)-1+count.Int(0)), nil
		}
		return scalar.Cut3(func(s []byte, start, count int64) ([]byte, error) {
			if count < 0 {
				return nil, errNegativeLength
			}
			s = s[skip(s, start-1):]
			return s[:skip(s, count+min(start-1, 0))], nil
		})(c, args)
	}
	toEnd := func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		all := vector.Constant(c.Arena, types.Int8, types.Value{Int: math.MaxUint32}, c.Len)
		return kernel(c, []*vector.Vector{args[0], args[1], all})
	}
	return []*function.Function{
		scalar.Total(scalar.Args{t, types.Int4}, t, toEnd),
		scalar.SafeWith(scalar.Partial(scalar.Args{t, types.Int4, types.Int4}, t, kernel),
			func(constants []types.Value) bool { return constants[1].Int >= 0 }),
	}
}

// sliceBytes keeps bytes [from, to) of each row.
func sliceBytes(c *function.Call, v *vector.Vector, from, to int64) *vector.Vector {
	v = v.Spans(c.Arena)
	first, last := uint32(max(from, 0)), uint32(min(max(to, 0), math.MaxUint32))
	starts, ends := vector.Alloc[uint32](c.Arena, c.Len), vector.Alloc[uint32](c.Arena, c.Len)
	for row, start := range v.Starts {
		length := v.Ends[row] - start
		starts[row], ends[row] = start+min(first, length), start+min(last, length)
	}
	return vector.FromSpans(c.Arena, c.Result, starts, ends, v.Heap)
}

func left(s []byte, n int64) []byte {
	if n < 0 {
		return s[:skipBack(s, -n)]
	}
	return s[:scalar.Skip(s, n)]
}

func right(s []byte, n int64) []byte {
	if n >= 0 {
		return s[skipBack(s, n):]
	}
	return s[scalar.Skip(s, -n):]
}

// skipBack returns where the last n characters of s start.
func skipBack(s []byte, n int64) int {
	at := len(s)
	for at > 0 && n > 0 {
		if at--; utf8.RuneStart(s[at]) {
			n--
		}
	}
	return at
}

func splitPart(s, delimiter []byte, n int64) ([]byte, error) {
	switch {
	case n == 0:
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "field position must not be zero")
	case len(delimiter) == 0 && (n == 1 || n == -1):
		return s, nil
	case len(delimiter) == 0:
		return nil, nil
	case n < 0:
		n += int64(bytes.Count(s, delimiter)) + 2
	}
	for ; n > 0; n-- {
		field, rest, found := bytes.Cut(s, delimiter)
		if n == 1 {
			return field, nil
		}
		if !found {
			break
		}
		s = rest
	}
	return nil, nil
}

// trimmer says which ends to trim.
type trimmer struct{ start, end bool }

func (t trimmer) signatures() []*function.Function {
	return []*function.Function{
		scalar.WithDefaults(scalar.Total(twoTexts, types.Text, scalar.Cut2(t.characters)), types.Value{Bytes: " "}),
		scalar.Total(twoByteas, types.Bytea, scalar.Cut2(t.bytes)),
	}
}

func (t trimmer) bytes(s, set []byte) []byte {
	for t.start && len(s) > 0 && slices.Contains(set, s[0]) {
		s = s[1:]
	}
	for t.end && len(s) > 0 && slices.Contains(set, s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func (t trimmer) characters(s, set []byte) []byte {
	if len(set) == 1 {
		return t.bytes(s, set)
	}
	if t.start {
		s = bytes.TrimLeft(s, scalar.View(set))
	}
	if t.end {
		s = bytes.TrimRight(s, scalar.View(set))
	}
	return s
}
