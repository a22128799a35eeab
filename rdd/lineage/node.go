package lineage

import (
	"slices"
	"sync/atomic"
)

// node is a dataset or a broadcast as the scheduler sees it, without its type.
type node struct {
	context *Context
	id      int64
	origin  atomic.Pointer[origin] // replaced by a checkpoint
	stored  atomic.Pointer[storedState]
	// cut, if not nil, is a checkpoint that the next action must write.
	cut atomic.Pointer[cut]

	finalCount atomic.Int64 // plus one; zero until known
}

// origin is a node's lineage.
type origin struct {
	Op
	// parents returns the inputs. Only a run-time decision changes them.
	parents func() []*node
	// count returns the number of partitions, and whether preparing can change it.
	count func() (n int, final bool)
	// barrier, if not nil, returns what must run before the node is read, and the inputs that it
	// needs: none if its output is there. Should that be lost meanwhile, run prepares them itself.
	barrier func() (inputs []*node, run func(*Task) error)
	// output keeps the data of a shuffle or a broadcast, and is nil for the rest.
	output *lease
	// assembled marks a union whose parents are the parts of one cache.
	assembled bool
	// gathers, if not nil, reports whether the parent runs as a stage of its own.
	gathers func() bool
}

func newOrigin(op Op, count func() (int, bool), parents ...*node) *origin {
	return &origin{Op: op, count: count, parents: func() []*node { return parents }}
}

// inputs returns the parents and the needs.
func (o *origin) inputs() []*node { return appendNodes(slices.Clip(o.parents()), o.Needs) }

// inputsUnless returns the inputs of an output that may be there already.
func (o *origin) inputsUnless(kept bool) []*node {
	if kept {
		return nil
	}
	return o.inputs()
}

func appendNodes(nodes []*node, dependencies []Dependency) []*node {
	for _, d := range dependencies {
		nodes = append(nodes, d.graphNode())
	}
	return nodes
}

func (n *node) init(c *Context, o *origin) {
	n.context, n.id = c, c.lastDataset.Add(1)
	n.origin.Store(o)
}

func (n *node) graphNode() *node { return n }

func (n *node) partitions() (_ int, final bool) {
	if known := n.finalCount.Load(); known > 0 {
		return int(known - 1), true
	}
	count, final := n.origin.Load().count()
	if final {
		n.finalCount.Store(int64(count) + 1)
	}
	return count, final
}

func fixed(n int) func() (int, bool) { return func() (int, bool) { return n, true } }
