//go:build !cgo

package sql

import (
	pgquery "github.com/wasilibs/go-pgquery"
	"github.com/wasilibs/go-pgquery/parser"
)

type grammarError = parser.Error

var (
	parseToJSON = parser.ParseToJSON
	deparse     = pgquery.Deparse
)
