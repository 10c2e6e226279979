package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
)

// lintTypes returns the real parameters of a cell that have no type. If a reader
// gives one of them a whole number, Go makes it an integer, and divides it as one.
func lintTypes(source string) (faults []error) {
	p := parseCell(source)
	if p == nil {
		return nil
	}
	report := func(name ast.Node) {
		faults = append(faults, fmt.Errorf("line %d: %s becomes an integer if it is given a whole number; declare it as float64",
			p.files.Position(name.Pos()).Line, p.textOf(name)))
	}
	ast.Inspect(p.File, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.ValueSpec:
			for i, value := range n.Values {
				if n.Type == nil && i < len(n.Names) && hasRealLiteral(value) {
					report(n.Names[i])
				}
			}
		case *ast.AssignStmt:
			for i, value := range n.Rhs {
				// A variable that starts from 0 or 1 is a running sum or product.
				if n.Tok == token.DEFINE && i < len(n.Lhs) && isNumber(value) && hasRealLiteral(value) && !isZeroOrOne(value) {
					report(n.Lhs[i])
				}
			}
		}
		return true
	})
	return faults
}

// operands returns the terms of an arithmetic expression.
func operands(e ast.Expr) []ast.Expr {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return operands(e.X)
	case *ast.UnaryExpr:
		return operands(e.X)
	case *ast.BinaryExpr:
		return append(operands(e.X), operands(e.Y)...)
	}
	return []ast.Expr{e}
}

func hasRealLiteral(e ast.Expr) bool {
	for _, term := range operands(e) {
		if literal, ok := term.(*ast.BasicLit); ok && literal.Kind == token.FLOAT {
			return true
		}
	}
	return false
}

// isNumber reports whether e is made of literals alone.
func isNumber(e ast.Expr) bool {
	for _, term := range operands(e) {
		if _, ok := term.(*ast.BasicLit); !ok {
			return false
		}
	}
	return true
}

func isZeroOrOne(e ast.Expr) bool {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return false
	}
	value, _ := constant.Float64Val(constant.MakeFromLiteral(literal.Value, literal.Kind, 0))
	return value == 0 || value == 1
}
