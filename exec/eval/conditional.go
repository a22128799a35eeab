package eval

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

type caseOf struct {
	typ        types.Type
	conditions []test
	results    []value // one more than conditions
}

// caseOf compiles a CASE, whose results become values of a type by result.
func (c *compiler) caseOf(e *expr.Expr, typ types.Type, result func(*compiler, *expr.Expr) value) *caseOf {
	out := &caseOf{typ: typ}
	for i, arg := range e.Args {
		if i%2 == 0 && i < len(e.Args)-1 {
			out.conditions = append(out.conditions, c.guarded(arg, ignoreNulls))
		} else {
			out.results = append(out.results, result(c.partial(), arg))
		}
	}
	return out
}

func (c *caseOf) eval(a *vector.Arena, in source.Chunk) (*vector.Vector, error) {
	var parts []vector.Part
	open := vector.FullBitmap(a, in.Len())
	for i, result := range c.results {
		taken := open.Clone(a)
		if i < len(c.conditions) {
			if _, err := c.conditions[i].narrow(a, in, taken); err != nil {
				return nil, err
			}
		}
		if taken.Empty() {
			continue
		}
		v, err := result.eval(a, source.Subset(a, in, taken))
		if err != nil {
			return nil, err
		}
		parts = append(parts, vector.Part{Rows: taken, Values: v})
		open.AndNot(taken)
	}
	return vector.Interleave(a, c.typ, parts, in.Len()), nil
}

type coalesce struct {
	typ  types.Type
	args []value
}

func (c *coalesce) eval(a *vector.Arena, in source.Chunk) (*vector.Vector, error) {
	var parts []vector.Part
	open := vector.FullBitmap(a, in.Len())
	for i := 0; i < len(c.args) && !open.Empty(); i++ {
		taken := open.Clone(a)
		v, err := c.args[i].eval(a, source.Subset(a, in, open))
		if err != nil {
			return nil, err
		}
		if v.Valid != nil && i < len(c.args)-1 {
			present := vector.Select(a, v.Valid)
			taken.Narrow(v.Valid)
			v = present.Apply(a, v).WithValid(a, nil)
		}
		parts = append(parts, vector.Part{Rows: taken, Values: v})
		open.AndNot(taken)
	}
	return vector.Interleave(a, c.typ, parts, in.Len()), nil
}
