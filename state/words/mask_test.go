package words

import (
	"strings"
	"testing"
)

func TestMaskPasswordsMasksTheValueAlone(t *testing.T) {
	for _, c := range []struct{ text, secret string }{
		{"log in with the password Fake0Fake1Fake2 and fix it", "Fake0Fake1Fake2"},
		{"pw: hunter2!", "hunter2!"},
		{"user/pass admin:S3cret", "S3cret"},
		{"log in as admin / S3cret, then look", "S3cret"},
		{"The password for the staging box is Fake0Fake1.", "Fake0Fake1"},
		{"set the password to Fake0Fake1", "Fake0Fake1"},
		{`the passphrase is "red fake horse"`, `"red fake horse"`},
		{"DB_PASSWORD=swordfish", "swordfish"},
		{"use the secret key fake0fake1fake2", "fake0fake1fake2"},
		{"my token is fake0fake1fake2", "fake0fake1fake2"},
		{"密码是Fake0Fake1，请登录", "Fake0Fake1"},
	} {
		want := strings.Replace(c.text, c.secret, masked, 1)
		if got := MaskPasswords(c.text); got != want || MaskPasswords(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMaskPasswordsLeavesTalkOfThemAlone(t *testing.T) {
	for _, text := range []string{
		"widen the password field", "the password is wrong", "password: string", "make the tests pass v2 too",
		"read the token from auth2.go", "the key is user_id", "--token $API2_TOKEN", "the password reset flow",
		"tests pass: 120", "pin golang1.26 in CI", "the password validateInput() call", "the key README2.md",
	} {
		if got := MaskPasswords(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
