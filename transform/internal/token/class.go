package token

// class is what a byte can start.
type class uint8

const (
	letter class = iota
	digit
	blank
	lineBreak
	separator
	opener
	closer
	operator
	ambiguous // the bytes around it decide
)

// noBreakSpace comes with code that is pasted from a web page. Clang takes it for a space.
const noBreakSpace = "\u00a0"

var classOf = func() (table [256]class) {
	for c := range ' ' + 1 {
		table[c] = blank
	}
	for n, members := range [...]string{
		digit: "0123456789", lineBreak: "\r\n", separator: ";,", opener: "([{", closer: ")]}",
		operator: "!%&*+-:=>?@^`|~\x7f", ambiguous: `/.#<"'\` + noBreakSpace[:1],
	} {
		for _, c := range []byte(members) {
			table[c] = class(n)
		}
	}
	return table
}()

// isWordByte leaves out the first byte of noBreakSpace, so that only that byte needs a second look.
func isWordByte(c byte) bool { return classOf[c] <= digit }
