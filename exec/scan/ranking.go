package scan

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/embersql/ember/internal/indexes"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

const (
	// One chunk in trialInterval is a trial: each test runs on all its rows.
	trialInterval = 48
	// A join's filter that lets this share through costs more than it saves. The
	// join itself rejects the rest.
	uselessShare = 0.8
)

// ranking orders tests by the time they take per row they reject.
type ranking struct {
	required int // the first so many tests; the others may be skipped

	order atomic.Pointer[[]int]
	// tried is set once the first trial has begun.
	tried atomic.Bool

	mu     sync.Mutex
	trials []trial
}

type trial struct {
	rows, passed int
	elapsed      time.Duration
}

func (r *ranking) init(required, optional int) {
	r.required, r.trials = required, make([]trial, required+optional)
	r.order.Store(new(indexes.UpTo(len(r.trials))))
}

func (r *ranking) apply(a *vector.Arena, tests []test, in source.Chunk, mask vector.Bitmap) error {
	hasChoice := len(tests) > 1 || len(tests) > r.required
	// Later trials come by chance, since workers would contend for a count of chunks.
	if hasChoice && (!r.tried.Load() && !r.tried.Swap(true) || rand.N(trialInterval) == 0) {
		return r.try(a, tests, in, mask)
	}
	for _, i := range *r.order.Load() {
		if mask.Empty() {
			break
		}
		if err := tests[i](a, in, mask); err != nil {
			return err
		}
	}
	return nil
}

func (r *ranking) try(a *vector.Arena, tests []test, in source.Chunk, mask vector.Bitmap) error {
	trials := make([]trial, len(tests))
	for i, t := range tests {
		passed, start := vector.FullBitmap(a, in.Len()), time.Now()
		if err := t(a, in, passed); err != nil {
			return err
		}
		trials[i] = trial{rows: in.Len(), passed: passed.Count(), elapsed: time.Since(start)}
		mask.And(passed)
	}
	r.learn(trials)
	return nil
}

func (r *ranking) learn(trials []trial) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var order []int
	for i, t := range trials {
		total := &r.trials[i]
		*total = trial{total.rows + t.rows, total.passed + t.passed, total.elapsed + t.elapsed}
		if i < r.required || float64(total.passed) < uselessShare*float64(total.rows) {
			order = append(order, i)
		}
	}
	costOf := func(i int) float64 {
		return float64(r.trials[i].elapsed) / float64(r.trials[i].rows-r.trials[i].passed+1)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(costOf(i), costOf(j)) })
	r.order.Store(&order)
}
