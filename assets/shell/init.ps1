# AgentZero's integration for PowerShell 5.1 and 7, read after the user's profile.
# The host runs whatever PSConsoleHostReadLine returns, so a job is returned from there.
$Global:__az = @{
    Nonce = '{{.Nonce}}'; Dir = {{quote .Dir}}; Bin = {{quote .Bin}}
    Unwatched = @({{range $i, $pair := .Unwatched}}{{if $i}}, {{end}}{{quote $pair}}{{end}})
    Saved = $null; Command = ''; Column = -1; Last = 0; Error = $null; Prompt = $null; ReadLine = $null
}

function Global:__az_mark($kind, $arg) {
    [Console]::Write("$([char]27)]133;$kind;$arg;$($__az.Nonce)$([char]7)")
}

function Global:__az_begin {
    $__az.Command = [IO.File]::ReadAllText([IO.Path]::Combine($__az.Dir, 'job')).Split([char]0)[0]
    # The editor has accepted an empty line. Go back up to it, and show the command there.
    $shown = $__az.Command.TrimEnd() -replace '\r?\n', "`r`n" -replace '[\p{Cc}-[\t\r\n]]|\r(?!\n)', '?'
    [Console]::Write("$([char]27)[A$([char]27)[$($__az.Column + 1)G")
    $Host.UI.WriteLine($shown)
    $__az.Saved = @{}
    foreach ($pair in $__az.Unwatched) {
        $name, $value = $pair -split '=', 2
        # Windows has no cat or false, and only git and its like bring their own.
        if ([IO.Path]::DirectorySeparatorChar -eq '\' -and $name -notmatch '^(GIT_|GCM_|GH_|LESS)') { continue }
        if ($name -eq 'GIT_CONFIG_PARAMETERS') { $value = "$env:GIT_CONFIG_PARAMETERS $value".TrimStart() }
        $__az.Saved[$name] = [Environment]::GetEnvironmentVariable($name), $value
        Set-Item "env:$name" $value
    }
    __az_mark C job
    $errors = $null
    $null = [Management.Automation.Language.Parser]::ParseInput($__az.Command, [ref]$null, [ref]$errors)
    # The host would wait for the rest of an unfinished command.
    if ($errors) { 'Invoke-Expression $__az.Command' } else { $__az.Command }
}

function Global:__az_end($ok) {
    $code = Get-Variable LASTEXITCODE -Scope Global -ValueOnly -ErrorAction Ignore
    $thrown = $Global:Error.Count -and -not [object]::ReferenceEquals($Global:Error[0], $__az.Error)
    $__az.Last = if ($ok) { 0 } elseif ($code -and -not $thrown) { $code } else { 1 }
    if ($null -eq $__az.Saved) { return }
    __az_mark D $__az.Last
    foreach ($name in $__az.Saved.Keys) {
        $old, $ours = $__az.Saved[$name]
        if ([Environment]::GetEnvironmentVariable($name) -ceq $ours) { Set-Item "env:$name" $old }
    }
    $__az.Saved = $null
}

# The prompt may be defined anew at any time.
function Global:__az_hook {
    if ("$function:prompt".Contains('__az_end')) { return }
    $__az.Prompt = $function:prompt
    function Global:prompt {
        $ok = $?
        __az_end $ok
        # For the screen's blocks. With no nonce, it ends no job.
        [Console]::Write("$([char]27)]133;D;$($__az.Last)$([char]7)")
        if (-not $ok) { Write-Error failed -ErrorAction Ignore } # for the user's prompt, which reads $?
        & $__az.Prompt
    }
}

if (Get-Module PSReadLine) {
    $__az.ReadLine = $function:PSConsoleHostReadLine
    function Global:PSConsoleHostReadLine {
        __az_hook
        if ($null -ne $__az.Saved) { __az_end $true } # the job replaced the prompt
        if ($__az.Bin -and $env:PATH.Split([IO.Path]::PathSeparator) -notcontains $__az.Bin) {
            $env:PATH += [IO.Path]::PathSeparator + $__az.Bin
        }
        $facts = $__az.Last, $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath, $env:PATH, '', '', '', ''
        try { [IO.File]::WriteAllText([IO.Path]::Combine($__az.Dir, 'facts'), $facts -join [char]0) } catch {}
        __az_mark A
        __az_mark B
        $__az.Column = -1
        $line = & $__az.ReadLine
        $__az.Error = if ($Global:Error.Count) { $Global:Error[0] }
        if ($__az.Column -ge 0) { return __az_begin }
        __az_mark C
        $line
    }
    $__az.Keys = if ([IO.Path]::DirectorySeparatorChar -eq '\') { 'Ctrl+Shift+F12' } else { "$([char]0xf8fe)" }
    $__az.Take = {
        $line = $null
        [Microsoft.PowerShell.PSConsoleReadLine]::GetBufferState([ref]$line, [ref]$null)
        if ($line) {
            __az_mark R
        } elseif ([IO.File]::Exists([IO.Path]::Combine($__az.Dir, 'job'))) {
            $__az.Column = [Console]::CursorLeft
            [Microsoft.PowerShell.PSConsoleReadLine]::AcceptLine()
        }
    }
    Set-PSReadLineKeyHandler -Chord $__az.Keys -ScriptBlock $__az.Take
    if ((Get-PSReadLineOption).EditMode -eq 'Vi') {
        Set-PSReadLineKeyHandler -Chord $__az.Keys -ScriptBlock $__az.Take -ViMode Command
    }
    __az_hook
}
