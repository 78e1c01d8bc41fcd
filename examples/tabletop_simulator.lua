-- Line of sight in Tabletop Simulator, ruled by geom. This has not been tried in the game: its test
-- fakes the game's calls, and asks a real server.
--
-- 1. geom import Saves/TS_Save_1.json Mods/table.json --meshes Mods/Models
-- 2. geom serve --assets Mods
-- 3. Paste table.json into a notebook tab called "geom", and this into the Global script.
-- 4. Bind "geom: sight" under Options, Game Keys. Select a figurine, point at another, and press it.
--
-- Figurines are followed as they move. After moving terrain or adding a figurine, import again.

SERVER = "http://127.0.0.1:8765"
SCENE_ID = "tts"

local CLEAR, BLOCKED, PLAIN = { 0.2, 0.9, 0.3 }, { 0.9, 0.2, 0.2 }, { 1, 1, 1 }

local stored = nil -- What the server was last given: the notebook's text, and who was absent.
local latest = 0 -- Replies may come out of order, so only the newest question's are used.

-- The game's y is up and geom's z is. `origin` is the table's south-west corner in the game.
function toGeom(point, origin)
    return { point.x - origin[1], point.z - origin[3], point.y - origin[2] }
end

function toGame(point, origin)
    return { x = point[1] + origin[1], y = point[3] + origin[2], z = point[2] + origin[3] }
end

-- The game would read square brackets as markup.
local function say(text, colour)
    broadcastToAll("geom: " .. text:gsub("%[", "("):gsub("%]", ")"), colour)
end

local function decoded(text)
    local ok, value = pcall(JSON.decode, text)
    return ok and type(value) == "table" and value or nil
end

-- To the game a 4xx or 5xx is no error, so the status is checked here.
local function call(method, path, body, onReply, onForgotten)
    local headers, question = { ["Content-Type"] = "application/json" }, latest
    WebRequest.custom(SERVER .. path, method, true, body, headers, function(request)
        if question ~= latest then
            return
        elseif request.is_error then
            return say("no reply. Is geom serve running? " .. tostring(request.error), BLOCKED)
        end
        local reply = decoded(request.text)
        local fault = reply and reply.error or {}
        if reply and request.response_code >= 200 and request.response_code < 300 then
            onReply(reply)
        elseif fault.code == "unknown-scene" and onForgotten then
            onForgotten()
        else
            say("HTTP " .. request.response_code .. ". " .. (fault.message or ""), BLOCKED)
        end
    end)
end

local function notebook()
    for _, tab in ipairs(Notes.getNotebookTabs()) do
        if tab.title == "geom" then
            return tab.body
        end
    end
    return ""
end

-- Where each figurine is now, the ids of those that have left the table, and ids by GUID.
local function survey(scene, origin)
    local places, absent, ids = {}, {}, {}
    for _, model in ipairs(scene.models or {}) do
        local link = model.extra and model.extra.tts
        local object = link and getObjectFromGUID(link.guid)
        if object then
            local foot = { x = link.foot[1], y = link.foot[2], z = link.foot[3] }
            local at = toGeom(object.positionToWorld(foot), origin)
            places[model.id] = {
                at = { xy = { at[1], at[2] }, near = math.max(at[3], 0) },
                facing = (90 - object.getRotation().y) % 360,
            }
            ids[link.guid] = model.id
        elseif link then
            table.insert(absent, model.id)
        end
    end
    return places, absent, ids
end

-- The scene is sent whole only when it has changed, or when the server has been restarted.
local function update(text, places, absent, onDone)
    local path, state = "/scenes/" .. SCENE_ID, text .. table.concat(absent, " ")
    local function sendWhole()
        stored = nil
        call("PUT", path, text, function()
            call("PATCH", path, JSON.encode({ models = places, remove = absent }), function()
                stored = state
                onDone()
            end)
        end)
    end
    if stored == state then
        call("PATCH", path, JSON.encode({ models = places }), onDone, sendWhole)
    else
        sendWhole()
    end
end

-- A blocked line is drawn as far as what stops it.
local function show(answer, origin)
    if answer.error then
        return say(answer.error.message, BLOCKED)
    end
    local lines = {}
    for _, line in ipairs(answer.lines or {}) do
        table.insert(lines, {
            points = { toGame(line.start, origin), toGame(line.stop or line["end"], origin) },
            color = line.blocked and BLOCKED or CLEAR,
            thickness = 0.03,
        })
    end
    Global.setVectorLines(lines)
    say(answer.level .. ". " .. (answer.reasons[1] and answer.reasons[1].text or ""), PLAIN)
end

function rule(source, target)
    latest = latest + 1
    Global.setVectorLines({})
    local text = notebook()
    local scene = decoded(text)
    if not (scene and scene.extra and scene.extra.tts) then
        return say('paste the JSON from geom import into a notebook tab called "geom".', BLOCKED)
    end
    local origin = scene.extra.tts.origin
    local places, absent, ids = survey(scene, origin)
    local from, to = source and ids[source.getGUID()], target and ids[target.getGUID()]
    if not (from and to) then
        return say("select one imported figurine, and point at another.", BLOCKED)
    end
    update(text, places, absent, function()
        local questions = { { ask = "sight", source = from, target = to } }
        call("POST", "/ask", JSON.encode({ scene = SCENE_ID, questions = questions }), function(reply)
            show(reply.answers[1], origin)
        end)
    end)
end

function onLoad()
    addHotkey("geom: sight", function(colour, pointedAt)
        rule(Player[colour].getSelectedObjects()[1], pointedAt)
    end)
end
