// Package eval evaluates expressions over batches.
//
// An expression compiles to a tree of values, which produce vectors, and tests,
// which narrow a mask of rows. Kernels only ever see dense vectors: where a part
// must not run on every row (a CASE branch, the right side of an AND), the rows
// that need it are compacted first and the outcome is spread back. So a row
// raises no error from a branch it does not take.
//
// A compiled expression keeps state between batches, and belongs to one task at a time.
package eval

import (
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

// value produces a vector with a row for each of the input's. It may be constant.
type value interface {
	eval(a *vector.Arena, in source.Chunk) (*vector.Vector, error)
}

// test clears the mask bits of the rows for which a condition is not true. It
// returns those of them for which it is NULL, or nil for none.
type test interface {
	narrow(a *vector.Arena, in source.Chunk, mask vector.Bitmap) (nulls vector.Bitmap, err error)
}

// Projection computes columns.
type Projection struct {
	values []value
	shared []*sharedValue
}

// NewProjection compiles expressions over an input whose columns have the IDs in layout.
func NewProjection(env *function.Env, exprs []*expr.Expr, layout []expr.ColumnID) *Projection {
	c := &compiler{env: env, layout: layout, calls: map[*function.Function][]*sharedValue{}}
	p := &Projection{values: c.values(exprs)}
	for i, v := range p.values {
		if k, ok := v.(*constant); ok && k.typ.Bytewise() && k.one.Const {
			p.values[i] = label{k.one.Expand(nil)}
		}
	}
	for _, calls := range c.calls {
		p.shared = append(p.shared, calls...)
	}
	return p
}

// Eval returns a column for each expression.
func (p *Projection) Eval(a *vector.Arena, in *vector.Batch) (*vector.Batch, error) {
	return p.EvalChunk(a, source.Decoded{Batch: in})
}

// EvalChunk is Eval for an input that fetches its columns on demand.
func (p *Projection) EvalChunk(a *vector.Arena, in source.Chunk) (*vector.Batch, error) {
	for _, shared := range p.shared {
		shared.result = nil
	}
	out := &vector.Batch{Len: in.Len(), Columns: make([]*vector.Vector, len(p.values))}
	for i, v := range p.values {
		column, err := v.eval(a, in)
		if err != nil {
			return nil, err
		}
		out.Columns[i] = column.Expand(a)
	}
	return out, nil
}

// Filter finds the rows for which a condition is true.
type Filter struct{ test test }

// NewFilter compiles a condition over an input whose columns have the IDs in layout.
func NewFilter(env *function.Env, condition *expr.Expr, layout []expr.ColumnID) *Filter {
	c := &compiler{env: env, layout: layout}
	return &Filter{c.guarded(condition, ignoreNulls)}
}

// Match returns the rows that pass.
func (f *Filter) Match(a *vector.Arena, in *vector.Batch) (vector.Bitmap, error) {
	mask := vector.FullBitmap(a, in.Len)
	return mask, f.Narrow(a, source.Decoded{Batch: in}, mask)
}

// Narrow clears the mask bits of the rows that do not pass. Rows whose bit is
// clear already raise no error.
func (f *Filter) Narrow(a *vector.Arena, in source.Chunk, mask vector.Bitmap) error {
	_, err := f.test.narrow(a, in, mask)
	return err
}

// Constant evaluates an expression that refers to no column.
func Constant(env *function.Env, e *expr.Expr) (types.Value, error) {
	if e.Op == expr.Constant {
		return e.Value, nil
	}
	c := &compiler{env: env}
	v, err := c.value(e).eval(nil, source.Decoded{Batch: &vector.Batch{Len: 1}})
	if err != nil {
		return types.Null, err
	}
	return v.Value(0), nil
}
