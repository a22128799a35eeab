//go:build cgo

package sql

import (
	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/pganalyze/pg_query_go/v6/parser"
)

type grammarError = parser.Error

var (
	parseToJSON = parser.ParseToJSON
	deparse     = pg.Deparse
)
