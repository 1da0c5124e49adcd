package secret

import "bytes"

// The secrets here have no shape of their own: what precedes them gives them away.

// urlPassword matches the password in scheme://user:password@host.
func urlPassword(data []byte, at int) span {
	start := at + len("://")
	authority := data[start:authorityBytes.skip(data, start)]
	colon, host := bytes.IndexByte(authority, ':'), bytes.LastIndexByte(authority, '@')
	if colon < 0 || host < colon || isStandIn(string(authority[colon+1:host])) {
		return span{}
	}
	return span{start + colon + 1, start + host}
}

// headerValue matches the credential after a header's name, which ends at at.
// The header may be written as in HTTP, JSON or a printed map.
func headerValue(data []byte, at int) span {
	start := headerGlue.skip(data, at)
	if !bytes.ContainsAny(data[at:start], ":=") {
		return span{}
	}
	end := bearerBytes.skip(data, start)
	switch string(bytes.ToLower(data[start:end])) {
	case "basic", "bearer", "token", "bot", "apikey", "negotiate", "ntlm":
		start = blanks.skip(data, end)
		end = bearerBytes.skip(data, start)
		return spanIf(end-start >= 4 && !isStandIn(string(data[start:end])), start, end)
	}
	return spanIf(looksRandom(data[start:end]), start, end)
}

func bearerToken(data []byte, at int) span {
	start := blanks.skip(data, at+len("Bearer"))
	end := bearerBytes.skip(data, start)
	return spanIf(looksRandom(data[start:end]), start, end)
}

// looksRandom tells a credential from the next word of a sentence.
func looksRandom(word []byte) bool {
	return (len(word) >= 20 || len(word) >= minValueBytes && hasDigit(word)) && !isStandIn(string(word))
}

// assignedValue matches the value in API_TOKEN=value, --password=value and
// ?access_token=value.
func assignedValue(data []byte, at int) span {
	name := nameBefore(data, at)
	start := at - len(name)
	if len(name) < len("TOKEN") {
		return span{}
	}
	isParameter := name[0] == '-' || start > 0 && (data[start-1] == '?' || data[start-1] == '&')
	if isSecretVariable(name) || isParameter && isSecretName(name) {
		value := shellWord(data, at+1)
		return spanIf(isSecretValue(string(name), string(data[value.start:value.end])), value.start, value.end)
	}
	return span{}
}

// flagValue matches the value in --password value.
func flagValue(data []byte, at int) span {
	end := nameBytes.skip(data, at)
	if end-at < len("--token") || !hasPrefix(data[end:], " ") || !isSecretName(data[at:end]) {
		return span{end, end}
	}
	value := shellWord(data, end+1)
	word := data[value.start:value.end]
	quoted := value.start > end+1
	// Help texts and prose put a plain word after the flag.
	plausible := quoted || len(word) >= 20 || len(word) >= 6 && hasDigit(word)
	if !plausible || hasPrefix(word, "--") || !isSecretValue(string(data[at:end]), string(word)) {
		return span{end, end}
	}
	return value
}

// shellWord returns the word at at, without its quotes.
func shellWord(data []byte, at int) span {
	if at < len(data) && (data[at] == '"' || data[at] == '\'') {
		at++
		if n := bytes.IndexAny(data[at:], string(data[at-1])+"\n"); n >= 0 && data[at+n] != '\n' {
			return span{at, at + n}
		}
	}
	return span{at, unquotedBytes.skip(data, at)}
}
