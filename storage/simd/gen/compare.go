package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func between(w width) {
	routine("between", "func(mask *uint64, values *byte, blocks int, bias, limit int64)", w)
	mask, values := param("mask"), param("values")
	bias, limit := w.splat(param("bias")), w.splat(param("limit"))
	eachBlock(func() {
		w.fetchAhead(values)
		outside := w.word(func(i int) reg.Register {
			v := target.vector()
			w.add(nth(values, i), bias, v)
			return outcome(w.greater, limit, v)
		})
		NOTQ(outside)
		ANDQ(outside, at(mask, 0))
	}, stride{mask, 8}, w.stride(values))
	finish()
}

func compare(name string, w width, test instruction) {
	routine(name, "func(mask *uint64, x, y *byte, blocks int, flip uint64)", w)
	mask, x, y, flip := param("mask"), param("x"), param("y"), param("flip")
	eachBlock(func() {
		w.fetchAhead(x, y)
		word := w.word(func(i int) reg.Register { return outcome(test, nth(y, i), load(nth(x, i))) })
		XORQ(flip, word)
		ANDQ(word, at(mask, 0))
	}, stride{mask, 8}, w.stride(x), w.stride(y))
	finish()
}
