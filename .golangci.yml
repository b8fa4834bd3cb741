version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      # Imports point one way: app → ui → agent → bridge → assets.
      rules:
        ui:
          files: ["${base-path}/ui/**"]
          deny:
            - {pkg: agentzero/app, desc: declare an interface that app fills}
            - {pkg: agentzero/bridge/pty, desc: the window reaches processes through the stage}
            - {pkg: agentzero/agent/llm/ollama, desc: the window knows no model server}
            - {pkg: github.com/creack/pty, desc: the window reaches processes through the stage}
            - {pkg: github.com/ollama, desc: the window knows no model server}
        agent:
          files: ["${base-path}/agent/**"]
          deny:
            - {pkg: agentzero/app, desc: declare an interface that app fills}
            - {pkg: agentzero/ui, desc: the window consumes events}
            - {pkg: agentzero/bridge/pty, desc: the agent reaches processes through the stage}
            - {pkg: github.com/creack/pty, desc: the agent reaches processes through the stage}
            - {pkg: fyne.io, desc: the engine runs without a window}
        bridge:
          files: ["${base-path}/bridge/**", "${base-path}/assets/**"]
          deny:
            - {pkg: agentzero/app, desc: imports point down}
            - {pkg: agentzero/ui, desc: imports point down}
            - {pkg: agentzero/agent, desc: imports point down}
            - {pkg: fyne.io, desc: the engine runs without a window}
            - {pkg: github.com/ollama, desc: the bridge knows no model}
        # Within bridge: stage → tab → the rest, and the values import only each other.
        below-stage:
          files: ["${base-path}/bridge/**", "!${base-path}/bridge/stage/**"]
          deny:
            - {pkg: agentzero/bridge/stage, desc: imports point down}
        below-tab:
          files: ["${base-path}/bridge/**", "!${base-path}/bridge/stage/**", "!${base-path}/bridge/tab/**"]
          deny:
            - {pkg: agentzero/bridge/tab, desc: imports point down}
        values:
          files: ["${base-path}/bridge/job/**", "${base-path}/bridge/roster/**"]
          allow: [$gostd, agentzero/bridge/job, agentzero/bridge/phrase]
        assets:
          files: ["${base-path}/assets/**"]
          deny:
            - {pkg: agentzero/bridge, desc: imports point down}
formatters:
  enable: [gofmt]
