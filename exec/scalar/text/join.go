package text

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/convert"
	"github.com/embersql/ember/storage/vector"
)

func joining() []*function.Function {
	lenient := func(args scalar.Args, kernel function.Kernel) *function.Function {
		return scalar.Stable(scalar.SeesNulls(scalar.Variadic(scalar.Total(args, types.Text, kernel))))
	}
	return slices.Concat(
		scalar.Define("||", "Concatenates.",
			scalar.Total(twoTexts, types.Text, concatenate), scalar.Total(twoByteas, types.Bytea, concatenate),
			scalar.Stable(scalar.Total(scalar.Args{types.Text, types.AnyNonArray}, types.Text, casting(concatenate))),
			scalar.Stable(scalar.Total(scalar.Args{types.AnyNonArray, types.Text}, types.Text, casting(concatenate)))),
		scalar.Define("concat", "Concatenates the text of the arguments that are not NULL.",
			lenient(scalar.Args{types.Any}, printing(concatenate))),
		scalar.Define("concat_ws", "`concat` with the first argument as a separator.",
			lenient(scalar.Args{types.Text, types.Any}, printing(separate))),
		scalar.Define("string_to_table", "Returns the fields between delimiters, or each character; a field equal to the third argument is NULL.",
			scalar.WithDefaults(scalar.SeesNulls(scalar.SetOf(threeTexts, types.Text, splitToRows)), types.Null)),
	)
}

// printing gives a kernel the text that each argument is output as.
func printing(kernel function.Kernel) function.Kernel {
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		texts := make([]*vector.Vector, len(args))
		for i, arg := range args {
			texts[i] = convert.Text(c.Arena, arg, &c.Style)
		}
		return kernel(c, texts)
	}
}

// casting gives a kernel each argument cast to text, which spells booleans out.
func casting(kernel function.Kernel) function.Kernel {
	spell, kernel := scalar.Map1(strconv.FormatBool), printing(kernel)
	return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
		args = slices.Clone(args)
		for i, arg := range args {
			if arg.Type == types.Bool {
				args[i], _ = spell(c, args[i:])
				args[i].Valid = arg.Valid
			}
		}
		return kernel(c, args)
	}
}

// concatenate skips NULLs.
func concatenate(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
	parts, size := make([]*vector.Vector, len(args)), 0
	for i, arg := range args {
		parts[i] = arg.Fetched(c.Arena)
		size += parts[i].SpanBytes()
	}
	if size > vector.MaxHeap {
		return nil, scalar.ErrTooLong
	}
	b := vector.NewBuilder(c.Arena, c.Len, size)
	for row := range c.Len {
		for _, part := range parts {
			if !part.IsNull(row) {
				b.Heap = append(b.Heap, part.Span(row)...)
			}
		}
		b.EndRow()
	}
	return b.Finish(c.Result), nil
}

func separate(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
	return scalar.BuildRows(c, args, func(dst []byte, row int) ([]byte, error) {
		if args[0].IsNull(row) {
			return nil, scalar.ErrNull
		}
		var separator []byte
		for _, part := range args[1:] {
			if !part.IsNull(row) {
				dst, separator = append(append(dst, separator...), part.Span(row)...), args[0].Span(row)
			}
		}
		return dst, nil
	})
}

func splitToRows(c *function.Call, args []types.Value) (scalar.Next, error) {
	rest, delimiter, null := args[0].Bytes, args[1], args[2]
	more := rest != ""
	return scalar.BuildSet(c, func(dst []byte) ([]byte, bool, error) {
		field := rest
		switch {
		case !more:
			return dst, false, nil
		case delimiter.Null:
			_, size := utf8.DecodeRuneInString(rest)
			field, rest, more = rest[:size], rest[size:], size < len(rest)
		case delimiter.Bytes == "":
			more = false
		default:
			field, rest, more = strings.Cut(rest, delimiter.Bytes)
		}
		if !null.Null && field == null.Bytes {
			return dst, true, scalar.ErrNull
		}
		return append(dst, field...), true, nil
	}), nil
}
