package secret

// charset is a set of bytes.
type charset [4]uint64

const alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

var (
	digits        = charsetOf("0123456789")
	letters       = charsetOf(alphanumerics[:52])
	base36        = charsetOf(alphanumerics[:26] + "0123456789")
	variableBytes = charsetOf(alphanumerics[:26] + "0123456789_")
	base62        = charsetOf(alphanumerics)
	base64Bytes   = charsetOf(alphanumerics + "+/=")
	base64URL     = charsetOf(alphanumerics + "-_")
	nameBytes     = charsetOf(alphanumerics + "-_.")
	bearerBytes   = charsetOf(alphanumerics + "-_.~+/=:")
	blanks        = charsetOf(" \t")
	headerGlue    = charsetOf(" \t:=\"'\\[")
	// The complements of what ends a value.
	unquotedBytes  = charsetOf(" \t\r\n\x00\x1b\"'`\\&;|").complement()
	authorityBytes = charsetOf(" \t\r\n\x00\x1b\"`\\/?#").complement()
)

func charsetOf(members string) *charset {
	var set charset
	for _, c := range []byte(members) {
		set[c>>6] |= 1 << (c & 63)
	}
	return &set
}

func (s *charset) complement() *charset { return &charset{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s *charset) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }

// run counts the members of s that data begins with.
func (s *charset) run(data []byte) int {
	for i, c := range data {
		if !s.has(c) {
			return i
		}
	}
	return len(data)
}

// skip returns the first index from at on that is not a member of s.
func (s *charset) skip(data []byte, at int) int { return at + s.run(data[at:]) }
