package rewrite

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/compat"
	"github.com/hipshift/hipshift/transform/internal/lint"
	"github.com/hipshift/hipshift/transform/internal/source"
	"github.com/hipshift/hipshift/transform/internal/syntax"
	"github.com/hipshift/hipshift/transform/internal/token"
)

// vectorTypes are float2, uchar4 and their kin.
var vectorTypes = func() (names []string) {
	for _, element := range strings.Fields("char uchar short ushort int uint long ulong longlong ulonglong float double") {
		names = append(names, element+"1", element+"2", element+"3", element+"4")
	}
	return names
}()

func isVectorType(word string) bool { return slices.Contains(vectorTypes, word) }

func isVectorOrComplex(word string) bool {
	return isVectorType(word) || strings.HasPrefix(word, "cu") && strings.HasSuffix(word, "Complex")
}

// preferOwnOperators settles the tie between a project's operators on vector types and HIP's,
// which CUDA lacks. The project's must win: its float2 * float2 may be a complex product.
func (e *editor) preferOwnOperators() {
	for i := range e.Uses("operator") {
		open := i + 2
		e.reportScalarOperator(i)
		if e.Minimal || !e.Is(open, "(") || !e.Is(i+1, "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "*", "/", "-", "~", "++", "--") {
			continue
		}
		parameters := e.Split(e.Inside(open))
		statement, ok := e.Statement(i)
		if !ok || len(parameters) == 0 || !e.free(i) || !e.Shared(i) || e.Block(e.Outer(i)).Kind != syntax.Namespace ||
			e.Qualifier(i) != "" || e.Is(statement.First, "template", compat.Preferred().Name) || e.Is(i+1, "-") && len(parameters) > 1 {
			continue
		}
		// HIP's other operators are templates, which lose a tie to a plain function.
		isVector := func(n int) bool {
			return slices.ContainsFunc(e.typeWords(parameters[n].First, parameters[n].Last), e.namesVector)
		}
		if isVector(0) && isVector(len(parameters)-1) {
			e.prefer(i, statement)
		}
	}
}

// reportScalarOperator warns of an operator with a scalar that HIP's would not equal. HIP's is a template
// for any scalar, so it wins whenever the argument needs a conversion, as 0.5 does for a float.
func (e *editor) reportScalarOperator(i int) {
	call, ok := e.Call(i + 1)
	if !ok || len(call.Arguments) != 2 || !e.free(i) || !e.Shared(i) || !e.Is(i+1, "+", "-", "*", "/", "+=", "-=", "*=", "/=") {
		return
	}
	words := e.typeWords(call.Open, call.Close)
	vector, scalar := slices.IndexFunc(words, e.namesVector), slices.IndexFunc(words, func(word string) bool { return word == "float" || word == "double" })
	if vector < 0 || scalar < 0 {
		return
	}
	name := strings.ToLower(words[vector])
	integers := isVectorType(name) && !strings.HasPrefix(name, "float") && !strings.HasPrefix(name, "double")
	if integers || strings.Contains(name, "complex") && e.Is(i+1, "+", "-", "+=", "-=") {
		e.Report(lint.CallSignature, lint.At(i), "where the scalar is not exactly a "+words[scalar]+", HIP's own operator on "+words[vector]+" is called instead, and computes something else",
			"make the scalar's type a template parameter, or cast it in each call").Severity = source.Warning
	}
}

// preferOwnAtomics does the same for the atomics that programs write for themselves, and HIP has.
func (e *editor) preferOwnAtomics() {
	for i := range e.Uses("atomicAdd", "atomicSub", "atomicMin", "atomicMax", "atomicExch", "atomicCAS") {
		if e.Minimal || !e.Is(i+1, "(") || !e.Is(i-1, "float", "double", "long") || !e.free(i) || !e.Shared(i) || e.Outer(i) >= 0 || e.InDirective(i) ||
			!e.view.coverage[e.Node.BranchAt(e.File.File, i)].Possible.Meets(e.Matrix.ROCm) {
			continue
		}
		if statement, ok := e.Statement(i); ok && !e.Is(statement.First, "template", "extern", compat.Preferred().Name) {
			e.prefer(i, statement)
		}
	}
}

func (e *editor) prefer(i int, declaration token.Range) {
	e.need(i, compat.Preferred())
	e.insert(e.Span(declaration.First).Start, compat.Preferred().Name+" ")
	e.count("device", 0)
}

func (e *editor) typeWords(first, last int) (words []string) {
	for i := first; i <= last && !e.Is(i+1, "<"); i++ {
		words = append(words, e.Text(i))
	}
	return words
}

// namesVector follows the file's own typedefs and macros one step.
func (e *editor) namesVector(word string) bool {
	if isVectorOrComplex(word) {
		return true
	}
	for _, macro := range e.Graph.Definitions(word) {
		if body := macro.Body(); len(body) == 1 && isVectorOrComplex(body[0]) {
			return true
		}
	}
	for i := range e.Uses(word) {
		return e.Is(i-2, "typedef") && isVectorOrComplex(e.Text(i-1)) || e.Is(i-1, "using") && isVectorOrComplex(e.Text(i+2)) && e.Is(i+3, ";")
	}
	return false
}
