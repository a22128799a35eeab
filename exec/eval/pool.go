package eval

import (
	"sync"

	"github.com/embersql/ember/exec/function"
)

// Pool passes compiled expressions from each task to a later one, with what they have
// learnt: the index of a list, a table of days, their results for a dictionary.
type Pool[T any] struct {
	compile func(*function.Env) T
	idle    sync.Pool
}

// Loan is a pool's item while one task has it.
type Loan[T any] struct {
	Compiled T
	// Env is the task's, and the one that Compiled sees.
	Env  function.Env
	pool *Pool[T]
}

// NewPool returns a pool that calls compile when it has nothing idle.
func NewPool[T any](compile func(*function.Env) T) *Pool[T] { return &Pool[T]{compile: compile} }

// Borrow returns a loan, which the caller returns.
func (p *Pool[T]) Borrow(env *function.Env) *Loan[T] {
	if loan, ok := p.idle.Get().(*Loan[T]); ok {
		loan.Env = *env
		return loan
	}
	loan := &Loan[T]{Env: *env, pool: p}
	loan.Compiled = p.compile(&loan.Env)
	return loan
}

// Return ends the loan.
func (l *Loan[T]) Return() {
	l.Env = function.Env{}
	l.pool.idle.Put(l)
}
