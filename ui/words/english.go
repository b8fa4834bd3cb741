package words

// English returns the texts that T turns into this one, so that a search finds it in either language.
func English(text string) (english []string) {
	if inKorean.Load() {
		for en, ko := range korean() {
			if ko == text {
				english = append(english, en)
			}
		}
	}
	return english
}
