package token

func (s *scanner) numberEnd(start int) int {
	for end := start + 1; ; end++ {
		switch c := s.peek(end); {
		case isWordByte(c), c == '.':
		case c == '\'' && isWordByte(s.peek(end+1)):
		case (c == '+' || c == '-') && (s.text[end-1]|0x20 == 'e' || s.text[end-1]|0x20 == 'p'):
		default:
			return end
		}
	}
}

// scanTable makes one token of the rest of a long initializer without names, if it is in one.
// No rule looks into such a table, and its tokens would take ten times the memory of its text.
func (s *scanner) scanTable() bool {
	const shortest = 256 // tokens
	if len(s.tokens)-s.lastWord <= shortest || s.at < s.tableTo || s.directive >= 0 || !s.Is(int(s.outer), "{") || !s.Is(len(s.tokens)-1, ",") {
		return false
	}
	end := s.tableEnd()
	if end > 0 {
		s.emit(Table, end)
	}
	return end > 0
}

// tableEnd returns the end of the last whole element in a run of numbers, signs, commas and braces, or 0.
func (s *scanner) tableEnd() (end int) {
	at, depth := s.at, s.depth
	for ; at < len(s.text); at++ {
		switch c := s.text[at]; {
		case classOf[c] == digit:
			at = s.numberEnd(at) - 1
		case c == ',' || c == '-' || classOf[c] == blank || classOf[c] == lineBreak:
			continue
		case c == '{' && depth < MaxNesting:
			depth++
		case c == '}' && depth > s.depth:
			depth--
		default:
			s.tableTo = at
			return end
		}
		if depth == s.depth {
			end = at + 1
		}
	}
	s.tableTo = at
	return end
}
