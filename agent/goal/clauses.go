package goal

import (
	"regexp"
	"slices"
	"strings"
)

const (
	asks   = `what|whats|which|who|whose|when|where|why|how|is|are|was|were|does|did|do(?: i| we| the| all| any| they)|has|have (?:i|we|you|they|any|the)|any|tell|show|list|print|count|find|search|look|check|see|report|give (?:me|us)|display|read|explain|describe|summari[sz]e|compare|calculate|compute|work out|figure out|sum|total|add up|let me know|verify|confirm that|grep`
	runs   = `run|rerun|re-run|execute|start|launch|build|rebuild|compile|test|lint|serve|call|hit|fetch|request|query|ping|try|install|spin up|bring up|fire up`
	mends  = `fix|mend|repair|debug|correct|resolve|track down|sort (?:it |this |that )?out|make sure|be sure|ensure|implement`
	alters = `add|append|insert|prepend|create|make|write|save|put|store|export|dump|generate|set|change|update|edit|modify|bump|raise|increase|lower|decrease|reduce|double|turn|enable|disable|switch|point|use|` +
		`rename|replace|swap|move|copy|duplicate|back up|backup|delete|remove|erase|drop|clean|clear|wipe|purge|empty|get rid|throw|discard|strip|trim|sort|dedupe|deduplicate|merge|combine|join|concatenate|split|convert|` +
		`zip|unzip|pack|unpack|tar|untar|gzip|compress|decompress|archive|extract|bundle|commit|stage|unstage|stash|unstash|shelve|park|tag|branch|check out|checkout|go back|go to|push|pull|rebase|revert|undo|restore|` +
		`bring|recover|reset|amend|reword|cherry-pick|apply|ignore|untrack|track|init|initiali[sz]e|stop|kill|shut|terminate|restart|free|comment|uncomment|organi[sz]e|tidy|collect|gather|take|roll back|mark|truncate|bring back|scrap|limit|finish|have git|record|give|keep a (?:copy|backup)|allow|let (?:it|them)`
	courtesy = `(?:(?:please|pls|ok|okay|now|also|just|first|next|finally|lastly|then|and|so|hey|afterwards|after that|go ahead and|(?:can|could|would|will) (?:you|u|we)|(?:i|we) (?:want|need|would like|'d like)(?: you)? to|i'd like(?: you)? to|let's|help me|(?:if|once|when|after) [^,]{1,40},|(?:once|and when|and if) [^,]{1,30}?(?:there|done|worked|works|passes|pass|finished|in|green))[, ]+)*`
)

func pattern(p string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + p) }

var (
	sentenceEnd = pattern(`[.?!;](?:\s+|$)|\n+|\s[-–—]\s`)
	// A joint parts two steps only if a verb follows it.
	joint = pattern(`(?:,? and then|,? then|,? and|,? after that,?|,|:)\s+`)
	// A condition starts a clause of its own.
	contrast = pattern(`,(?: and| but)? (?:nothing|none|nobody|don.?t|do not|i want to \w+ it myself)\b`)
	// And one that comes first ends at its "but".
	concession = pattern(`^(?:keep|leave|don.t|do not) [^,.]+, but `)
	verb       = pattern(`^` + courtesy + `(?:` + asks + `|` + runs + `|` + mends + `|` + alters + `)(?:\s|$|[.?!,])`)
	// These are as often nouns, as in "the name and total of", and need an object to count as verbs.
	noun        = pattern(`^(?:test|build|tag|branch|total|sum|count|list|backup|archive|report|request|query|copy|set|change|update|store|point|start|call|use|is|are|was|were|has|have|any|empty|debug|comment|duplicate|lower|free|zip|tar|read|write|export|check|search)\b`)
	object      = pattern(`^\S+\s+(?:(?:the|a|an|it|them|that|this|all|my|me|up|out|every|everything|how|what|which|whether|if|there)\b|\S*[._/"'` + "`" + `\d]\S|\S+ to\b)`)
	unquoted    = pattern(`\b(?:message|saying|says|reads)\b[^_,]*$`)
	koreanJoint = regexp.MustCompile(`(?:\p{Hangul}하|만들|바꾸|지우|옮기|고치|넣|풀|묶|돌리|[아어여려해] ?보|찾|세|주|쓰|적|켜|끄|달|붙이|띄우|올리|내리|늘리|줄이|합치|살리|모으|뽑|읽|가|시키)고(?: 나서)?,?\s+` +
		`|\p{Hangul} (?:다음|뒤|후)에?,?\s+|(?:만들어|찾아|세어|뽑아|풀어|돌려|\p{Hangul}{2}해|고쳐|바꿔|올려|넣어|옮겨|지워|띄워)서,?\s+|\s그리고\s|(?:줘|주세요),\s`)

	leads = []struct {
		kind Kind
		*regexp.Regexp
	}{
		{Mend, pattern(`^` + courtesy + `(?:(?:` + mends + `)\b|(?:make|get) .*\b(?:pass|passing|green|work|working|build|building|compile|compiling)\b(?: again)?(?:\W*$|, |,? (?:without|but|please|for me))|help(?: me)?\W*$)`)},
		{Change, pattern(`^` + courtesy + `(?:check out|start (?:a |an )?(?:new |fresh )?(?:git )?(?:branch|repo)|find and (?:replace|delete|remove)|call (?:it|them|the .* instead)|(?:on|in) a new branch)`)},
		{Question, pattern(`\b(?:need|want|like) (?:to know|the (?:number|total|count|sum|average) of)\b|\b(?:asking|asks|asked|wondering|wonder|curious|wants to know|any idea|forgot) (?:\w+ )?(?:why|what|which|who|when|where|how|whether)\b|^(?:the )?(?:number|total|count|sum|average) of\b`)},
		{Run, pattern(`^` + courtesy + `(?:get .* (?:going|running|started|up)(?: and |\W*$)|bring up )`)},
		{Question, pattern(`^` + courtesy + `(?:` + asks + `)\b`)},
		{Change, pattern(`^` + courtesy + `(?:` + alters + `|get .*\b(?:back|out of|onto|into))\b`)},
		{Run, pattern(`^` + courtesy + `(?:` + runs + `)\b`)},
	}
	supposing = pattern(`^when [^,?]+, [^?]*\b(?:should|must|fails?|crashes|gets?|gives?)\b[^?]*$`)
	request   = pattern(`^(?:please )?(?:can|could|would|will) (?:(?:you|u|we) (?:please )?|the \S+ )(?:have|get|let)\b|^(?:would you )?mind \w+ing\b`)
	// describing starts with a verb's spelling, but is about that noun.
	describing  = pattern(`^\w+(?: \w+)? (?:is|are|was|were|has|keeps|looks|seems) [^?]*$`)
	wish        = pattern(`->|=>|→|\bto \d|^[\w .-]{3,30} to \w+ in \w|\b(?:goes? (?:in|into|to)|belongs?|wants|no longer need\w*|don.t need|can go|instead|should|needs? to|has to|must|ought to|(?:i|we) (?:want|need)|i'd like)\b`)
	broken      = pattern(`\b(?:fail\w*|broken?|breaks|crash\w*|red|bug\w*|errors? out|traceback|[a-z]+(?:Error|Exception)|segfault\w*|panic\w*|wrong (?:result|answer|value|total|output)|off by one|(?:does|do|wo|will|is|are)(?:n.?t| not) (?:build|compil|pass|work|run|link)\w*)\b|실패|깨[져졌지]|안 ?[돼되됩]|에러가|오류가|버그|죽어`)
	checked     = pattern(`\b(?:tests?|suite|module|ci|[a-z]+error|build\w*|compil\w+|code|function|script|program|lint\w*|returns?|prints?|output|work\w*|pass\w*)\b|\w\.(?:py|go|js|c|ts|rs|sh)\b|테스트|빌드|컴파일|코드|함수|스크립트`)
	onlyWording = pattern(`\b(?:typo|(?:file ?)?names|extensions|spelling|misspel\w+|message|link|readme|docs?|invalid json|valid json)\b|\.(?:md|txt|csv|json|ya?ml|ini|toml)\b|오타|메시지`)
	urging      = pattern(`^(?:please )?(?:make it|get it|do something)`)
	tidying     = pattern(`^` + courtesy + `(?:tidy|clean|organi[sz]e|sort out)[^:]*$|정리(?:하자|해 ?줘|할래|해야)\S*\s*$`)
	sorting     = pattern(`\b(?:move|put|goes?|belongs?)\b|옮[겨기]`)
	assuring    = pattern(`\b(?:make sure|ensure|be sure)\b`)
	troubled    = pattern(`\b(?:help|cannot find|undefined|errors?)\b`)
	asksNicely  = regexp.MustCompile(` ?(?:주실|줄) ?(?:수 (?:있|없)\S*|래요?)\??`)
	proviso     = pattern(`^(?:but |and |please )*(?:keep(?: [^a]| a[^ ])|leave|don.t|do not|never|without|only|except|make sure (?:not|nothing|you don)|if it (?:asks|offers|prompts)|say |answer |confirm when|.*\b(?:myself|ourselves)\W*$)`)

	koreanEnding = regexp.MustCompile(`^\p{Hangul}{0,3}(?: ?(?:좀|해|놔|둬|봐|두|놓|보|버려)\p{Hangul}?)* ?(?:줘|주세요|줄래|주라|주고|줬으면\S* \S+|주실\S* ?\S*|줄 수 \S+|싶\S+|부탁\S*|다음\S*|뒤\S*|후\S*|나서|해야 \S+)?(?:요)?[^\p{Hangul}]*$`)
	statement    = regexp.MustCompile(`(?:같아|같은데|는데|거든|더라|[었았했됐졌렸웠였]어|[었았했였]네|안 ?돼|(?:^| )안 \p{Hangul}{1,3})요?[.!, ]*$`)
	koreanMend   = regexp.MustCompile(`고[쳐치칠]|통과하(?:게|도록)(?: 해| 만들)?|(?:되|돌아가)(?:게|도록)(?: 해| 만들)?|해결|디버[깅그]해`)
	koreanAsk    = regexp.MustCompile(`알려|보여|말해|설명|요약|찾아|찾고|세어|세고|세 ?[줘봐]|구해|계산|확인|뭐|무엇|무슨|몇|어디|누가|누구|언제|왜|얼마|어떤|어느|어때|[나까니야어요돼지]\?`)
	koreanRun    = regexp.MustCompile(`실행[해하시한]|돌[려리린]|빌드 ?[해하한]|띄[워우운]|시작[해하한]|호출 ?[해하]|요청을? 보내|테스트 ?[해하]`)
	koreanChange = regexp.MustCompile(`바[꿔꾸꾼]|변경 ?[해하한]|수정 ?[해하한]|지[워우운]|삭제 ?[해하한]|제거|없애|옮[겨기긴]|이동|복사|만[들든]|생성|추가 ?[해하한]|넣|저장|압축|묶|풀[어고]|푼|커밋 ?(?:좀 )?[해하한]|되돌[려리린]?|복[구원]|취소(?:하되.*)?|정리|정렬|[올내늘][려리린]|줄[여이인]|합[쳐치친]|병합|머지|전환|설정 ?[해하한]|[켜꺼] ?[줘주]|[켜끄]고|종료|중지|멈[춰추]|죽[여이]|백업|치워|보관|살[려리]|[적써]어? ?[줘주]|붙[여이]|달[아고]|무시|모[아으]|버려|빼 ?[줘주]|로 해|게 해`)
)

type clause struct {
	text string
	kind Kind
	// Of joined clauses, order has those that ask for something, and proviso those after it that set a condition.
	order, proviso string
}

// clauses cuts a text where a new verb starts, never inside quotes.
func clauses(text string) (found []clause) {
	blank := blankQuotes(text)
	cuts := []int{0, len(text)}
	for _, at := range sentenceEnd.FindAllStringIndex(blank, -1) {
		cuts = append(cuts, at[1])
	}
	for _, at := range koreanJoint.FindAllStringIndex(blank, -1) {
		// Only its end tells a story from an order: "I tidied the names, and now it fails."
		if rest := blank[at[1]:]; !statement.MatchString(sentenceEnd.Split(rest, 2)[0]) {
			cuts = append(cuts, at[1])
		}
	}
	for _, at := range joint.FindAllStringIndex(blank, -1) {
		before, word, rest := blank[:at[0]], blank[at[0]:at[1]], blank[at[1]:]
		inMessage := word == " and " && unquoted.MatchString(before)
		if verb.MatchString(rest) && !inMessage && (strings.Contains(word, "then") || !noun.MatchString(rest) || object.MatchString(rest)) {
			cuts = append(cuts, at[0])
		}
	}
	for _, at := range contrast.FindAllStringIndex(blank, -1) {
		cuts = append(cuts, at[0])
	}
	if at := concession.FindStringIndex(blank); at != nil {
		cuts = append(cuts, at[1])
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i, end := range cuts[1:] {
		if start := cuts[i]; strings.Trim(text[start:end], " ,.\r\n") != "" {
			found = append(found, clause{text: text[start:end], kind: classify(strings.TrimLeft(blank[start:end], " ,:"), blank)})
		}
	}
	return found
}

func classify(text, whole string) Kind {
	kind := leading(text)
	// Only code can be checked: "fix the typo" is an ordinary change, and "make sure it is there" no step at all.
	switch code := broken.MatchString(whole) && checked.MatchString(whole); {
	case kind == Mend && assuring.MatchString(text) && !confirming.MatchString(text):
		return Unclear
	case kind == Change && code && urging.MatchString(text):
		return Mend
	case kind == Mend && !code && onlyWording.MatchString(whole):
		return Change
	}
	if kind == Question && strings.Contains(text, "통과하는지") && koreanMend.MatchString(whole) {
		return Mend
	}
	if kind == Change && strings.Contains(text, "수정") && broken.MatchString(whole) && checked.MatchString(whole) {
		return Mend
	}
	return kind
}

func leading(text string) Kind {
	text = asksNicely.ReplaceAllString(text, " 줘")
	if proviso.MatchString(text) || supposing.MatchString(text) || noun.MatchString(text) && describing.MatchString(text) || statement.MatchString(text) {
		return Unclear
	}
	// In Korean the verb that counts comes last.
	kind, last := Unclear, -1
	for k, verbs := range []*regexp.Regexp{Question: koreanAsk, Run: koreanRun, Change: koreanChange, Mend: koreanMend} {
		if verbs == nil {
			continue
		}
		for _, at := range verbs.FindAllStringIndex(text, -1) {
			// A verb that is not near the end only describes: "the total seems to ignore it".
			if at[1] >= last && (Kind(k) == Question || koreanEnding.MatchString(text[at[1]:])) {
				kind, last = Kind(k), at[1]
			}
		}
	}
	if kind == Run && strings.Contains(text, "원래") {
		return Change // 돌리다 is both to run and to put back
	} else if last >= 0 {
		return kind
	}
	for _, lead := range leads {
		if lead.MatchString(text) {
			return lead.kind
		}
	}
	if request.MatchString(text) {
		return Change
	} else if strings.HasSuffix(strings.TrimSpace(text), "?") {
		return Question
	}
	return Unclear
}

var (
	confirming = pattern(`\b(?:tests?|suite|build|pass\w*|green|works?|compiles?)\b|테스트|빌드|통과`)
	howMany    = pattern(`^,? (?:and )?how many \w+\W*$`)
	seeking    = pattern(`^\W*` + courtesy + `(?:find|look for|locate) (?:the|that) (?:\w+ )?(?:setting|commit|value|option|line|constant)\b`)
	altering   = pattern(`^\W*` + courtesy + `(?:update|change|set|undo|revert|raise|lower|turn) it\b`)
	echoing    = pattern(`function.*\x00\W*and export it|버리고.*\x00.*되돌|브랜치.*만들(?:고|어서) *\x00 *(?:거기로|그리로|그 브랜치로)|폴더.*만들어서 *\x00 *(?:옮|복사|넣|모)|(?:discard|throw).*\x00\W*and (?:go back|restore it|put it back)|branch.*\x00\W*and (?:put me on|switch to|move to|check out|check) it\b`)
	intending  = pattern(`^\s*(?:i|we) (?:want|need|would like|'d like) to\b`)
	demanding  = pattern(`\b(?:must\w*|should\w*|has to|have to|needs? to|only|never|don.?t|do not|without|unless|keep|leave|make sure)\b|해야|돼야|하면 안|말고|말아|마세요|그대로|빼고|남겨`)
	sequel     = pattern(`^,? (?:and )?then `)
	generic    = stems("time happen occur total count number appear exactly altogether result went wrong")
)

// followsUp reports whether a question only asks for more of what the step before it gives: "and how many were there?"
func followsUp(text string) bool {
	s := newStep(text, Question)
	further := slices.ContainsFunc(s.Topics(), func(topic string) bool { return !strings.Contains(generic, " "+topic+" ") })
	return len(s.Paths)+len(s.Quoted) == 0 && (!further || s.Has("how many") && s.Has("went, you removed, you deleted, were removed, were dropped, were deleted"))
}

// join makes steps of clauses. One that asks for nothing belongs to its neighbour,
// and looking for a fault is part of mending it.
func join(clauses []clause) (steps []clause) {
	before := ""
	for i, c := range clauses {
		n := len(steps)
		// "I want to connect to it. Which port?" asks for nothing but the port.
		if i+2 <= len(clauses) && i+3 >= len(clauses) && n == 0 && clauses[i+1].kind == Question && intending.MatchString(c.text) && sentenceEnd.MatchString(c.text) {
			c.kind = Unclear
		}
		switch {
		case c.kind == Unclear && n == 0 && i+1 < len(clauses) && sequel.MatchString(clauses[i+1].text) && clauses[i+1].kind != Mend && !broken.MatchString(c.text):
			steps, before = append(steps, clause{text: before + c.text}), ""
		case c.kind == Unclear && n == 0:
			before += c.text
		case c.kind == Unclear:
			if steps[n-1].text += c.text; demanding.MatchString(c.text) {
				steps[n-1].proviso += c.text
			}
		case c.kind == Question && n > 0 && (followsUp(c.text) || steps[n-1].kind == Question && howMany.MatchString(c.text)):
		case n > 0 && tidying.MatchString(steps[n-1].text) && (strings.HasPrefix(c.text, ":") || sorting.MatchString(c.text) && len(strings.Fields(steps[n-1].text)) < 6):
			steps[n-1].text, steps[n-1].order = steps[n-1].text+c.text, c.text
		// Looking for a thing is part of changing it, and a few orders only say the one before them again.
		case n > 0 && c.kind == Change && (steps[n-1].kind == Question && seeking.MatchString(steps[n-1].order) && altering.MatchString(c.text) ||
			steps[n-1].kind == Change && echoing.MatchString(steps[n-1].text+"\x00"+c.text)):
			steps[n-1] = clause{text: steps[n-1].text + c.text, kind: Change, order: steps[n-1].order + c.text}
		case n > 0 && steps[n-1].kind == Mend && c.kind <= Run && confirming.MatchString(c.text):
			steps[n-1].text += c.text
		case c.kind == Mend && n > 0 && steps[n-1].kind != Change:
			steps[n-1] = clause{text: steps[n-1].text + c.text, kind: Mend}
		default:
			steps, before = append(steps, clause{text: before + c.text, kind: c.kind, order: c.text}), ""
		}
	}
	switch {
	case before == "":
		return steps
	case (broken.MatchString(before) || troubled.MatchString(before)) && checked.MatchString(before):
		return []clause{{text: before, kind: Mend}}
	case wish.MatchString(before):
		return []clause{{text: before, kind: Change}}
	}
	return []clause{{text: before}}
}
