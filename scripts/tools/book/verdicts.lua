-- Shows each verdict of a notebook in the heading of its statement, and so in the
-- table of contents and in the results of a search.

-- names reports whether a heading, such as "Lemma A.7: …" or "Eqs. S6 and S7: …", names a
-- claim, such as geifman/A.7 or favero/eq-S6.
local function names(heading, claim)
  local number = claim:match("[^/-]+$")
  for word in pandoc.utils.stringify(heading):match("^[^:]*"):gmatch("[%w.]+") do
    if word == number then
      return true
    end
  end
  return false
end

function Pandoc(page)
  local verdicts, section = {}, nil
  page:walk({
    traverse = "topdown",
    Header = function(heading)
      section = heading.level == 2 and heading.identifier or section
    end,
    Strong = function(strong)
      local claim, word = pandoc.utils.stringify(strong):match("^Verdict on (%S+): (%a+)$")
      if claim then
        table.insert(verdicts, { claim = claim, word = word, section = section })
      end
    end,
  })

  for _, verdict in ipairs(verdicts) do
    local named = false
    local function mark(heading, text)
      heading.content:extend({ pandoc.Space(), pandoc.Span("(" .. text .. ")", { class = "verdict " .. verdict.word }) })
      return heading
    end
    page = page:walk({
      Header = function(heading)
        if heading.level == 2 and names(heading, verdict.claim) then
          named = true
          return mark(heading, verdict.word)
        end
      end,
    })
    -- If no heading names the statement, that of the verdict's own section does so.
    page = page:walk({
      Header = function(heading)
        if not named and heading.identifier == verdict.section then
          return mark(heading, verdict.claim .. " " .. verdict.word)
        end
      end,
    })
  end
  return page
end
