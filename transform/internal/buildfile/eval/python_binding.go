package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/transform/internal/buildfile/outline"
	"github.com/hipshift/hipshift/transform/internal/source"
)

// ModuleMayBind reports whether a Python module may have a name. Any use of the name outside
// functions and classes counts, since the module could not use it there without having it.
func ModuleMayBind(module *source.File, name string) bool {
	return strings.Contains(module.Text, name) && usesName(module, outline.PythonGlobals(module, name).Root, name)
}

func usesName(module *source.File, n *outline.Node, name string) bool {
	switch {
	case n.Kind == outline.Unparsed:
		return true
	case n.Kind == "identifier":
		return module.Slice(n.Span) == name
	case n.Role == "module_name", n.Role == "parameters":
		return false
	case n.Kind == "attribute":
		return usesName(module, n.Child("object"), name)
	case n.Kind == "aliased_import":
		return usesName(module, n.Child("alias"), name)
	}
	return slices.ContainsFunc(n.Children, func(child *outline.Node) bool { return usesName(module, child, name) })
}
