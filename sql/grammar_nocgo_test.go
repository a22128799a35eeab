//go:build !cgo

package sql

import pgquery "github.com/wasilibs/go-pgquery"

var libraryTrees = pgquery.Parse
