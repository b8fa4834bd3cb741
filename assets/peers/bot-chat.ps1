# Reports to the AgentZero tab that this runs in: bot-chat.ps1 'DONE(tab, summary)' [-From TAB]
# The text goes by standard input, since Windows PowerShell drops the quotes in a program's arguments.
$words = @($args | ForEach-Object { $_ -join ', ' })
$from = @()
$at = [Array]::FindIndex([string[]]$words, [Predicate[string]] { param($word) $word -match '^--?from$' })
if ($at -ge 0 -and $at + 1 -lt $words.Count) {
    $from = '--from', $words[$at + 1]
    $words = @($words | Select-Object -First $at) + @($words | Select-Object -Skip ($at + 2))
}
$program = if ($env:AGENTZERO_EXE) { $env:AGENTZERO_EXE } else { 'agentzero' }
$OutputEncoding = New-Object System.Text.UTF8Encoding $false
$words -join ' ' | & $program bot-chat @from -
exit $LASTEXITCODE
