package analysis

// TypeOfVariableAt returns the words of the type of the local or parameter with which an expression starts at token i, after any &.
// It returns nil if there is none, or if the type is left to the compiler.
func (f *File) TypeOfVariableAt(i int) []string {
	if f.Is(i, "&") {
		i++
	}
	d, ok := f.DeclarationOf(i)
	if !ok || f.Find(d.Type, "auto", "decltype") >= 0 {
		return nil
	}
	return f.Texts(d.Type)
}
