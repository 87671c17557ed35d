package syntax

// FunctionName returns the token that names the function whose body opens at a brace, or -1.
func (f *File) FunctionName(body int) int {
	if body < 0 {
		return -1
	}
	head := f.Block(body).Head
	for i := head.First; i <= head.Last; i = max(i, f.Partner(i)) + 1 {
		if f.Is(i+1, "(") {
			if _, declares := f.Declaration(i); declares {
				return i
			}
		}
	}
	return -1
}
