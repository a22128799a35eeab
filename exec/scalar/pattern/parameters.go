package pattern

import (
	"math"
	"strings"

	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scalar"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// settings holds one row's arguments. The regexp functions share them, and each
// takes its own selection.
type settings struct {
	pattern, flags             string
	replacement                []byte
	start, n, endOption, group int
	// numbered says that n was given, which overrides flag g.
	numbered bool
}

// parameter is an argument that follows the string.
type parameter struct {
	name string
	typ  types.Type
	// fallback is the default; a required parameter has none.
	fallback *types.Value
	store    func(*settings, types.Value) error
}

func required(p parameter) parameter {
	p.fallback = nil
	return p
}

func textual(name string, store func(*settings, types.Value)) parameter {
	return parameter{name, types.Text, &types.Value{}, func(s *settings, v types.Value) error {
		store(s, v)
		return nil
	}}
}

// integer returns a parameter that defaults to the least value it allows.
func integer(name string, least, greatest int64, store func(*settings, int)) parameter {
	return parameter{name, types.Int4, &types.Value{Int: least}, func(s *settings, v types.Value) error {
		if store(s, int(v.Int)); v.Int < least || v.Int > greatest {
			return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": %d`, strings.ToLower(name), v.Int)
		}
		return nil
	}}
}

var (
	pattern       = required(textual("pattern", func(s *settings, v types.Value) { s.pattern = v.Bytes }))
	replacement   = required(textual("replacement", func(s *settings, v types.Value) { s.replacement = v.Encoded() }))
	flags         = textual("flags", func(s *settings, v types.Value) { s.flags = v.Bytes })
	start         = integer("start", 1, math.MaxInt32, func(s *settings, n int) { s.start = n })
	nth           = integer("N", 1, math.MaxInt32, func(s *settings, n int) { s.n = n })
	nthOrAll      = required(integer("N", 0, math.MaxInt32, func(s *settings, n int) { s.n, s.numbered = n, true }))
	endOption     = integer("endoption", 0, 1, func(s *settings, n int) { s.endOption = n })
	subexpression = integer("subexpr", 0, math.MaxInt32, func(s *settings, n int) { s.group = n })
)

// searches runs the search of each row of a call in turn.
type searches struct {
	search
	settings
	subjects *vector.Vector

	parameters []parameter
	arguments  []func(row int) types.Value
	// constant says that all rows have the first one's settings.
	constant bool
	compile  func(pattern, flags string) (expression, error)
}

// searching declares a function of a string, a pattern and further parameters.
func searching(name, doc string, result types.Type, run func(*function.Call, *searches) (*vector.Vector, error), further ...parameter) []*function.Function {
	parameters := append([]parameter{pattern}, further...)
	f := &function.Function{Args: scalar.Args{types.Text}, ArgNames: []string{"string"}, Result: result}
	for _, p := range parameters {
		if f.Args, f.ArgNames = append(f.Args, p.typ), append(f.ArgNames, p.name); p.fallback != nil {
			f.Defaults = append(f.Defaults, *p.fallback)
		}
	}
	f.NewKernel = func() function.Kernel {
		s := &searches{parameters: parameters, settings: settings{start: 1, n: 1}}
		s.array.Elem = types.Text
		s.compile = remember(func(pattern, flags string) (expression, error) { return compile(name, pattern, flags) })
		return func(c *function.Call, args []*vector.Vector) (*vector.Vector, error) {
			s.subjects, s.arguments, s.constant = args[0].Fetched(c.Arena), s.arguments[:0], true
			for _, arg := range args[1:] {
				s.arguments, s.constant = append(s.arguments, scalar.Read[types.Value](c.Arena, arg)), s.constant && arg.Const
			}
			return run(c, s)
		}
	}
	return scalar.Define(name, doc, f)
}

// open begins a row's search. Rows are opened in order.
func (s *searches) open(row int) (err error) {
	if row == 0 || !s.constant {
		for i, p := range s.parameters {
			if err := p.store(&s.settings, s.arguments[i](row)); err != nil {
				return err
			}
		}
		if s.expression, err = s.compile(s.pattern, s.flags); err != nil {
			return err
		}
	}
	s.begin(s.expression, s.subjects.Span(row), s.start)
	return nil
}
