# Everyday words and an example for each entry of ../stereo.yaml. All of it is model-labelled.
# `called` is what people call the hazard, the likeliest first; `shown_by` is what shows it.
0: # No light
  example: An unlit country road at night, where the picture is black but for some grain.
  called: pitch black, darkness, total darkness, night, unlit, lights off, black image, black frame,
    all black, dark, nothing visible, can't see anything, blackout, no illumination, zero lux
  shown_by: night time, midnight, moonless night, unlit road, unlit room, dark room, power cut,
    power outage, lens cap, cellar, basement, cave, mine, unlit tunnel, sewer, night flight,
    starlight, moonlight, covered camera
5: # Hard shadows
  example: At noon a lamp post throws a crisp black shadow across the road.
  called: shadow, sharp shadow, harsh shadow, cast shadow, strong shadow, crisp shadow, shadow edge,
    shadow boundary, harsh light, hard light, long shadow, shadow on the road, shadow on the floor
  shown_by: midday sun, noon, sunny day, direct sunlight, clear day, pole shadow, car shadow,
    pedestrian shadow, shadow of a person, shadow on the wall, desk lamp, bare bulb, afternoon sun,
    summer
6: # Light and its reflection on one row
  example: A street lamp and its reflection in a shop window appear side by side, at the same
    height.
  called: reflected light, lamp reflection, light reflection, mirrored lamp, doubled light, twin
    lights, lamp seen twice, light and reflection side by side
  shown_by: lamp in a mirror, lamp reflected in a window, headlight reflected in a wall, sun
    reflected in a facade, candle by a mirror, bathroom light, tunnel wall reflection
12: # Row of lights
  example: Evenly spaced ceiling lamps run across the picture from left to right.
  called: line of lights, row of lamps, string of lights, repeating lights, evenly spaced lights,
    many lights, multiple lights, light array, chain of lights, several lamps
  shown_by: street lights, street lamps, streetlights, tunnel lights, ceiling lights, fairy lights,
    Christmas lights, runway lights, LED array, downlights, stadium lights, city lights, lit
    windows, festoon, warehouse lights, light bar, chandelier
22: # Light falls off with distance
  example: A robot's own lamp makes the nearest boxes bright and leaves the end of the aisle black.
  called: light falloff, fall-off, bright foreground, dark background, fades into darkness, near
    bright far dark, on-board light, uneven lighting, uneven illumination, inverse square, limited
    light range
  shown_by: flash, camera flash, own headlights, dipped beam, low beam, night driving, ring light,
    robot lamp, head torch, headlamp, dive light, endoscope, pipe inspection, infrared illuminator,
    night vision, mine
26: # Light cut by the border
  example: The sun sits on the top edge of the picture, half in and half out.
  called: light at the edge, sun at the edge, lamp cut off, cropped light, light half in view,
    partly visible light, light in the corner, sun in the corner, light partly out of frame
  shown_by: sun at the top, ceiling lamp at the border, street lamp at the top, half a sun, window
    at the edge
45: # Light source in view
  example: You drive towards a low sun, or meet a car with its headlights on.
  called: sun, lamp, looking into the sun, sun in view, sun glare, backlight, backlit, against the
    light, dazzle, blinding light, bright light, glare, contre-jour, facing the sun, sun in the
    camera, sun in the eyes, direct sun
  shown_by: low sun, sunset, sunrise, headlights, car headlights, headlights at night, oncoming
    headlights, oncoming traffic at night, high beam, full beam, street light, traffic light, tail
    lights, brake lights, light bulb, floodlight, ceiling light, LED, candle, flame, fire, moon,
    welding arc, beacon, flashing lights, police lights, emergency lights, fireworks, lightning,
    dawn, indicator, turn signal, sunshine, traffic signal, lantern, spotlight in view, torch
    pointed at the camera, laser
52: # Flat light from behind
  example: With the sun at your back, a white statue shows no shading and looks like a cut-out.
  called: flat light, flat lighting, no shading, no shadows, shadowless, front lit, frontal light,
    sun behind the camera, sun at the back, diffuse light, soft light, even light, dull light, low
    contrast
  shown_by: overcast, cloudy day, grey day, ring light, light box, softbox, studio lighting, flat
    light on snow, gloomy weather
53: # Observer's shadow
  example: The shadow of your own car, or of the drone, lies on the ground ahead.
  called: own shadow, self shadow, ego shadow, camera shadow, my shadow, our shadow, shadow of the
    vehicle, shadow of the rig, ego vehicle shadow
  shown_by: drone shadow, robot shadow, own car shadow, photographer's shadow, tripod shadow,
    aircraft shadow, rover shadow, mast shadow, operator shadow, robot arm shadow
63: # Long thin light
  example: A fluorescent tube on a garage ceiling is one long white streak.
  called: strip light, tube light, fluorescent light, neon, light strip, linear light, elongated
    light, line of light, bright line
  shown_by: fluorescent tube, neon tube, neon sign, LED strip, light bar, office lighting, car park
    lighting, parking garage lights, batten, supermarket lights, subway lights, gap under a door,
    light slit
76: # Single-colour light
  example: Under orange street lamps, a red car and a green car look the same.
  called: coloured light, monochromatic light, monochrome lighting, tinted light, orange light, red
    light, blue light, green light, yellow light, purple light, colour cast, one colour, tint
  shown_by: sodium lamp, sodium vapour, orange street lighting, stage lighting, disco, nightclub,
    darkroom, grow light, infrared light, ultraviolet, black light, emergency lighting, golden hour,
    underwater blue, tunnel lighting, brake light glow, neon glow, RGB lighting
102: # Projected pattern
  example: A projector throws a slide onto a plain wall, which now seems to have a pattern.
  called: projector, projection, structured light, light pattern, dot pattern, projected texture,
    projected image, speckle pattern, active stereo
  shown_by: beamer, laser dots, laser line, laser grid, infrared dots, IR emitter, Kinect,
    RealSense, gobo, disco ball, slide show, stained glass light, laser pointer, lidar dots, matrix
    headlights
107: # Projected moiré
  example: A projector's fine grid falls on a wall, and each camera shows other wavy bands in it.
  called: projector moiré, structured light interference, projected grid, projected stripes, fringe
    projection, beat pattern
  shown_by: two projectors, overlapping projectors, projector pixel grid, 3D scanner, laser grid,
    depth cameras interfering
125: # Light too strong
  example: A sunlit white van is burnt out, while the shaded street around it looks right.
  called: blown highlights, burnt out, clipped highlights, hot spot, bright patch, too much light,
    intense light, strong light, local overexposure, saturated area, blown out, bright spot, strong
    sunlight, harsh sun
  shown_by: sunlit wall, sun patch, sunlit snow, white car in the sun, white truck, sunlit concrete,
    sunny floor, bright sky, blown-out sky, white sky, floodlit surface, bright sand, beach, salt
    flat, sunlight through a window
126: # Very bright beside very dark
  example: From inside a tunnel, the exit is pure white and the walls are black.
  called: high dynamic range, HDR, high contrast, extreme contrast, bright and dark, light and dark,
    mixed lighting, backlit, silhouette, dynamic range, uneven lighting, dark to bright, lighting
    change
  shown_by: tunnel, tunnel exit, tunnel entrance, leaving a tunnel, entering a tunnel, bright
    window, window in a dark room, garage exit, underpass, doorway to outside, indoor outdoor
    transition, loading dock, hangar door, skylight, bright sky dark ground, cave mouth, sun and
    shade
142: # Focused beam
  example: A torch lights one round patch of a cellar, and the rest is black.
  called: spotlight, torch, flashlight, narrow beam, light cone, pool of light, beam of light, light
    beam, partly lit, circle of light
  shown_by: searchlight, headlight beam, headlight cone, head torch, stage spot, bike light,
    inspection lamp, sunbeam, shaft of light, reading lamp, drone spotlight, work light, lantern
183: # Fog or haze
  example: On a foggy morning the nearest car is clear and the third one is barely there.
  called: fog, haze, mist, smog, poor visibility, low visibility, murky, bad weather, reduced
    visibility, atmospheric scattering, aerial perspective, low contrast in the distance
  shown_by: foggy road, misty morning, hazy horizon, low cloud, flying through cloud, air pollution,
    murky water, turbid water, underwater, silt, drizzle, humid air, dusty air, wildfire haze, road
    spray, smoky room, autumn morning
189: # Refraction between media
  example: A pole in a swimming pool looks bent where it enters the water.
  called: refraction, bent by water, through water, under water, water surface, thick glass,
    displaced, looks bent, water, light bending
  shown_by: swimming pool, aquarium, fish tank, pond, shallow water, river bed, stream, glass block,
    prism, magnifying glass, straw in a glass, underwater housing, curved windscreen, submerged
    object, flood, ford
200: # Medium matches the object
  example: A grey car in thick fog has no outline, though it is only a few metres away.
  called: whiteout, lost in fog, vanishes in fog, blends into the fog, same colour as the fog, thick
    fog, dense fog, hidden in smoke, invisible in mist
  shown_by: white car in fog, grey car in mist, white van in a snowstorm, fish in blue water, diver
    in murky water, person in smoke, aircraft in cloud, pea souper
204: # Turbulent medium
  example: Above hot asphalt, the distant cars ripple and wobble.
  called: heat haze, heat shimmer, mirage, turbulence, hot air, shimmering air, wavy air, heat
    waves, heat distortion, schlieren, wobbling
  shown_by: hot road, hot asphalt, desert, jet exhaust, engine heat, furnace, air above a fire,
    runway in summer, chimney heat, oven, barbecue, thermals, churning water
208: # Smoke that looks solid
  example: A white plume from a chimney looks as solid as a tree.
  called: smoke, steam, dust cloud, plume, fumes, vapour, cloud, billowing, puff of smoke, dust
  shown_by: exhaust, exhaust fumes, tailpipe, chimney, smokestack, manhole steam, kettle, bonfire,
    wildfire, fire, cooling tower, dust behind a tractor, rotor wash, dirt road dust, cigarette,
    breath in the cold, dry ice, fog machine, tyre smoke, gas leak, splash, spray from a lorry,
    cumulus
216: # Caustics
  example: Sunlight through ripples draws a moving net of bright lines on the floor of a pool.
  called: caustic, light ripples, dancing light, rippling light, wavy light pattern, net of light,
    water light pattern
  shown_by: pool floor, swimming pool, sea bed, seafloor, underwater sunlight, shallow water, coral
    reef, light through a glass, ripples on the ceiling, boat hull
244: # Large particles
  example: Big snowflakes drift past, each one a white blob of its own.
  called: snow, snowflakes, snowfall, falling snow, snowing, hail, sleet, flakes, big drops, flying
    debris, things in the air, precipitation, floating particles
  shown_by: hailstones, falling leaves, blowing leaves, confetti, insects, moths, bubbles, sparks,
    ash, petals, feathers, marine snow, wood chips, winter weather, flock of birds, flurry, flying
    gravel, fountain, hailstorm, graupel, dandelion seeds
245: # Dense particles
  example: In a blizzard the air is so full of snow that the whole street is veiled.
  called: blizzard, snowstorm, sandstorm, dust storm, heavy snow, heavy rain, downpour, swarm,
    storm, air full of particles, bad weather, brownout
  shown_by: pollen, dust in the air, dust motes, swarm of insects, locusts, midges, chaff, harvest
    dust, sawdust, flour, monsoon, torrential rain, cloudburst, thunderstorm, backscatter, sediment,
    plankton, blowing sand, volcanic ash, spray
259: # Particles in half the scene
  example: A sprinkler fills the right half of the view with drops, and the left half is clear.
  called: partial snow, local shower, patchy rain, spray on one side, half clear, particles on one
    side, spray, splash
  shown_by: sprinkler, fountain, waterfall, hose, snow plough, snow blower, snow cannon, road spray,
    wheel spray, car wash, crop sprayer, irrigation, rain beyond a roof, leaf blower, grinder
    sparks, pressure washer
266: # Particle close to the camera
  example: One snowflake, right before the left lens, covers a whole car.
  called: something in front of the lens, flake near the lens, close particle, blob, orb, floating
    near the camera, flying past the lens
  shown_by: insect, bug, fly, bee, moth, wasp, butterfly, leaf in front of the camera, snowflake
    close up, bubble, bird flying past, plastic bag, feather, seed, dust orb
271: # Particle streaks
  example: Heavy rain shows as slanted bright lines across the picture.
  called: rain, raining, rain streaks, rainfall, falling rain, snow streaks, streaks, driving rain,
    rain lines, wet weather, precipitation, bad weather
  shown_by: rainy day, shower, downpour, drizzle, rainstorm, heavy rain, rain in the headlights,
    driving through snow, spark trails, sleet, storm
294: # Very close object
  example: A hand, or the back of a lorry, is so near that it fills most of the picture.
  called: too close, close-up, near object, right in front of the camera, large disparity, huge
    disparity, close range, near field, minimum distance, out of range, fills the frame, macro,
    nearby obstacle
  shown_by: hand in front of the camera, face close up, tailgating, bumper, lorry right ahead, wall
    up close, parking, docking, grasping, landing, take-off, pedestrian right in front, collision,
    bin picking, traffic jam
299: # Very distant scene
  example: Mountains on the horizon sit at the same place in both pictures.
  called: far away, distant, long range, horizon, infinity, zero disparity, tiny disparity, no
    parallax, far field, far background, long distance, faraway objects
  shown_by: mountains, skyline, landscape, high altitude, aerial view, bird's eye view, open sea,
    vista, panorama, hills, end of the road, vanishing point, open motorway, clouds, stars, plain,
    valley, satellite, small baseline
305: # Object motion blur
  example: A cyclist who crosses in front of you is a smear, while the houses are sharp.
  called: motion blur, moving object, fast object, blurred object, smeared object, speeding, blur,
    movement, dynamic object, fast moving
  shown_by: passing car, crossing traffic, blurred car, blurred pedestrian, cyclist, runner, running
    person, running child, passing train, tram, motorbike, scooter, thrown ball, waving hand, bird,
    dog, animal crossing, conveyor belt, swinging robot arm, overtaking, light trails, people
    walking
310: # Different objects, same image
  example: A small ball nearby and a big ball far away look exactly alike, side by side.
  called: size ambiguity, scale ambiguity, forced perspective, same apparent size, look-alike
    objects, small near big far, optical illusion, similar objects, different size
  shown_by: toy car and real car, scale model, miniature, child and adult, two balls, small and
    large signs, doll's house, big and small boxes, Russian dolls
316: # Thin structures
  example: Power lines cross the sky, each only a pixel or two wide.
  called: thin, wire, cable, pole, narrow object, fine structure, thin object, slender, thin line,
    fine detail, small obstacle
  shown_by: power lines, powerlines, overhead lines, telephone wires, tram wires, catenary, twigs,
    bare branches, lamp post, signpost, antenna, aerial, mast, rope, string, cord, chain, spokes,
    chair legs, table legs, barbed wire, guy wire, flagpole, rod, stick, hair, washing line,
    clothesline, dog lead, leash, barrier tape, boom barrier, handrail, fishing line, rebar, thin
    pipe, stalks, needle, charging cable, overhead cables, cable car, zip line, kite string, fence
    wire, wind turbine blade, traffic light pole
322: # Object seen by one camera
  example: A passer-by at the left edge is in the left picture but missing from the right one.
  called: only in one image, only one camera sees it, out of frame, cut off, truncated, edge of the
    image, image border, outside the overlap, out of view, cropped, partly visible, only in the
    left, only in the right, missing in the other view
  shown_by: pedestrian at the edge, car entering the frame, car exiting the frame, overtaking car,
    door frame at the side, parked car at the border, cutting in
341: # Radial object blur
  example: A ball that flies straight at the camera is smeared outwards from its middle.
  called: approaching object, looming, zoom blur, radial blur, coming towards the camera, receding
    object, moving away, head-on, growing object, expanding
  shown_by: oncoming car, oncoming train, ball thrown at the camera, inflating balloon, airbag,
    explosion, drone flying at the camera, near miss
360: # Steeply slanted surface
  example: A corridor wall runs away from you, and is wider in one picture than in the other.
  called: slanted, slope, grazing angle, oblique, foreshortening, tilted surface, shallow angle,
    steep angle, edge-on, inclined, angled surface, perspective, side-on, receding surface
  shown_by: corridor wall, hallway, road surface, ground plane, floor from a low camera, ramp, side
    of a lorry, tunnel wall, noise barrier, guard rail, crash barrier, table top, open door, pitched
    roof, hillside, embankment, alley, aisle, ceiling, kerb
365: # Spinning object
  example: The spokes of a turning wheel melt into a disc.
  called: spinning, rotating, rotation blur, turning wheel, whirling, revolving, circular blur
  shown_by: wheel, fan, propeller, rotor, ceiling fan, rotor blades, wind turbine, windmill,
    helicopter, hubcap, tyre, drill, saw blade, lathe, turntable, carousel, merry-go-round, washing
    machine, gears, cement mixer, roller
370: # Intricate object
  example: A parked bicycle is mostly gaps, with tubes and spokes that hide one another.
  called: complex shape, complicated object, lots of holes, openwork, lattice, filigree, skeletal,
    fine parts, complex geometry, perforated, wireframe
  shown_by: bicycle, bike, chair, office chair, shopping trolley, shopping cart, scaffolding, crane,
    pylon, truss, ladder, wheelchair, pram, pushchair, stroller, basket, drying rack, motorbike,
    machinery, pipework, engine, climbing frame, pallet, wire shelf, potted plant, houseplant,
    sculpture, tripod, furniture, girder bridge, forklift
376: # Plain simple object
  example: A matt grey ball has no pattern, corner or edge to hold on to.
  called: simple shape, smooth object, featureless object, plain object, untextured object,
    primitive, matt object, round object, one-colour object
  shown_by: ball, sphere, cylinder, cube, cone, balloon, egg, plain box, white mug, cup, plate,
    bowl, vase, plastic part, pillar, column, pipe, barrel, bin, plaster cast, mannequin, lampshade,
    3D print, tank, dome, toilet
385: # Repeating shape
  example: The ribs of a radiator all look the same, one beside the next.
  called: ribbed, corrugated, ridges, fins, grooves, repeating structure, repetitive structure,
    periodic structure, fluted, pleats, folds
  shown_by: radiator, corrugated iron, corrugated metal, shipping container, roller door, garage
    door, shutter, heat sink, curtain, grille, vent, stairs, staircase, steps, escalator, keyboard,
    piano keys, bellows, cladding, sheet piling, ribbed hose, comb, egg carton, metal roof, railway
    tracks, roller shutter, accordion, decking grooves
444: # No texture
  example: A freshly painted white wall shows nothing at all, however you turn up the contrast.
  called: textureless, featureless, blank, plain, uniform, homogeneous, untextured, blank wall,
    white wall, solid colour, flat colour, no features, no detail, smooth surface, bare, plain
    surface, monotone, empty wall
  shown_by: wall, painted wall, ceiling, clear sky, blue sky, cloudless sky, sky, whiteboard, door,
    plain floor, table top, desk, sheet of paper, side of a white van, white lorry, trailer, fridge,
    cupboard, cabinet, green screen, backdrop, fresh snow, snowfield, drywall, plasterboard,
    partition, white room, corridor, car body, epoxy floor, white van, blank screen, bare wall,
    white table, garage wall
449: # Weak texture
  example: Smooth asphalt looks plain grey until you turn up the contrast and see its grain.
  called: low texture, faint texture, little texture, poor texture, subtle texture, low contrast,
    almost plain, few features, nearly uniform, sparse texture, fine grain, low detail
  shown_by: asphalt, tarmac, plain wall, road surface, road, concrete, cement, plaster, stucco,
    carpet, sand, snow, snow-covered road, snowy field, cardboard, linoleum, fabric, skin, lawn,
    grass, field, desert, dunes, overcast sky, calm water, floor, wood, runway, soil, dirt track,
    gravel, mud, sofa, bed sheet, leather, warehouse floor, beach, meadow, wet sand, snowy ground,
    rug, worn road, smooth concrete, fog bank
451: # Nearly repeating texture
  example: In a brick wall every brick is like its neighbours, but none is quite the same.
  called: almost repeating, semi-regular, quasi-periodic, similar pattern, repetitive, self-similar,
    roughly regular
  shown_by: bricks, brick wall, brickwork, paving, paving stones, cobblestones, pavement, roof
    tiles, shingles, slates, parquet, floorboards, wooden floor, planks, decking, stone wall,
    masonry, crop rows, ploughed field, furrows, vineyard, bookshelf, books, wicker, knitting, log
    pile, flagstones, railway sleepers, farmland, rooftops
452: # Picture of a scene
  example: An advert on the back of a bus shows a road that leads into the distance.
  called: poster, billboard, screen, photograph, painting, advert, fake depth, printed picture,
    picture on a wall, trompe l'oeil, illusion, fake scene, display, picture of a person, picture of
    a car
  shown_by: TV, television, monitor, computer screen, laptop, tablet, phone screen, mural, hoarding,
    banner, advertisement on a bus, vehicle wrap, photo wallpaper, 3D street art, cardboard cut-out,
    video wall, magazine, framed print, artwork, portrait, map, digital signage, cinema, spoofing
457: # Repeating texture
  example: Striped wallpaper looks the same every few centimetres, so any stripe matches any other.
  called: periodic, repetitive, repeating pattern, repeated pattern, repetitive texture, regular
    pattern, pattern, stripes, chequered, grid, tiles, ambiguous matches, periodic texture,
    identical pattern
  shown_by: chessboard, checkerboard, wallpaper, tiled floor, tiled wall, bathroom tiles, ceiling
    tiles, zebra crossing, crosswalk, pedestrian crossing, striped shirt, plaid, tartan, polka dots,
    patterned carpet, tablecloth, calibration target, barcode, pegboard, solar panels, chevrons,
    hazard stripes, office facade, building windows, honeycomb, mosaic, hatching, awning,
    herringbone, gingham, pinstripes, graph paper, lattice pattern, keypad, rumble strip, tactile
    paving
466: # Depth edge without contrast
  example: A white cupboard stands before a white wall, and you cannot see where it ends.
  called: camouflage, blends in, same colour as the background, invisible edge, weak edge, low
    contrast edge, white on white, black on black, grey on grey, no outline, faint boundary, hard to
    tell apart, hidden step, depth discontinuity, similar colour
  shown_by: white lorry against a bright sky, white car in snow, grey kerb, kerb, step, stair edge,
    drop-off, ledge, green on green, animal in grass, snowbank, white furniture, pothole, speed
    bump, table edge, ditch, cliff edge, grey car on asphalt
468: # Contrast edge without depth
  example: A bold logo on the flat side of a van looks like several separate things.
  called: false edge, fake edge, painted edge, texture edge, bold pattern, paint, markings, flat
    graphic, colour boundary, looks like an obstacle, high contrast pattern
  shown_by: road markings, lane markings, lane lines, leaves on the ground, painted arrows, logo,
    lettering, text, writing, graffiti, decal, sticker, livery, floor tape, rug, doormat, tar seam,
    road patch, skid marks, stain, sports court, flag, two-tone wall, helipad, QR code, manhole
    cover, cycle lane, parking bay lines, cracks in the road
476: # Black object
  example: A black coat in daylight is a flat silhouette, with no folds to be seen.
  called: black, dark object, very dark surface, matt black, light absorbing, low albedo, low
    reflectance, black surface, dark material, non-reflective
  shown_by: black car, dark car, black clothes, dark clothing, pedestrian in black, tyre, rubber,
    velvet, black cat, black dog, black sofa, black furniture, switched-off screen, coal, black
    plastic, bin bag, black carpet, black foam, black hair, blackboard, suit, charcoal, soot
478: # Mirror surface
  example: A wardrobe mirror shows a second room that is not there.
  called: mirror, reflection, reflective surface, mirror image, mirrored, specular, specular
    reflection, perfect reflection, mirror-like, phantom room
  shown_by: wall mirror, bathroom mirror, wardrobe mirror, wing mirror, side mirror, rear-view
    mirror, mirrored facade, glass building, skyscraper, chrome, polished metal, polished steel,
    still water, calm lake, lake, puddle, gym mirror, lift door, looking glass
479: # Mirror on the same rows
  example: The polished side of a bus mirrors the street beside it, at the same height.
  called: side reflection, reflected twin, object and its mirror image, mirrored side by side,
    vertical mirror, reflective object, mirrored scene, reflective vehicle
  shown_by: shiny car door, side of a bus, reflection in a car, polished lorry, glossy cabinet,
    mirrored wall, mirrored pillar, shop front beside the road, stainless steel fridge, glass wall
    alongside
481: # Shifting highlight
  example: The bright spot on a shiny apple sits further left in one picture than in the other.
  called: specular, specular highlight, highlight, shiny, glossy, glint, sheen, gleam, sparkle,
    specularity, non-Lambertian, gloss, shiny surface, reflective, metallic, glitter, lustre
  shown_by: car paint, shiny car, metal, shiny metal, metal parts, stainless steel, brushed
    aluminium, chrome, plastic, ceramic, porcelain, varnish, lacquer, polished wood, leather,
    cutlery, tools, tin can, foil, shrink wrap, wet surface, helmet, apple, satin, jewellery, rails,
    sink, tap, surgical tissue, appliance, bumper, glossy paint, oily surface, wet leaves, tiles,
    glasses, bald head
482: # Glare in both images
  example: Low sun turns the same stretch of wet road into a white blaze in both pictures.
  called: glare, glare spot, sun glare, reflected sun, sun reflection, blinding reflection, sun
    glint, hot spot, dazzling surface, specular glare
  shown_by: sun on a wet road, road glare, sun on water, glitter on the sea, sun on a windscreen,
    sun on a car roof, glare on the floor, glare on a whiteboard, glare on a screen, solar panel
    glare, snow glare, ice glare, glossy paper, metal roof, flash reflection
484: # Retroreflector
  example: In the headlights, a road sign and a worker's vest shine far brighter than all else.
  called: reflector, retroreflective, hi-vis, high visibility, reflective tape, reflective sign,
    reflective clothing, glowing sign, reflective strips
  shown_by: road sign, traffic sign, street sign, stop sign, number plate, license plate, safety
    vest, hi-vis jacket, cat's eyes, road studs, bike reflector, traffic cone, marker post,
    delineator, road worker, animal eyes, warning triangle, motion capture marker, roadworks,
    construction zone
502: # Transparent object
  example: A glass door is all but invisible, and you see the hall behind it.
  called: glass, transparent, see-through, window, clear, glass door, glass wall, pane, invisible
    obstacle, transparency, clear plastic
  shown_by: windscreen, windshield, car window, shop window, glass partition, glass table, glass
    balustrade, bus shelter, perspex, plexiglass, acrylic, sliding door, patio door, display case,
    shower screen, greenhouse, conservatory, drinking glass, wine glass, glassware, protective
    screen, glass front, revolving door, skylight, beaker
504: # Object inside a transparent one
  example: A ship in a bottle looks stretched by the glass around it.
  called: inside glass, encased, enclosed in glass, seen through a container, embedded, contents of
    a jar, in a clear container
  shown_by: ship in a bottle, snow globe, paperweight, jar, fish bowl, goldfish, spoon in a glass,
    ice cube, resin, amber, blister pack, clear packaging, test tube, terrarium, flowers in a glass
    vase, bell jar, light bulb filament, glass marble, clear box
507: # Partly transparent object
  example: A water bottle is clear above and below its paper label.
  called: translucent, semi-transparent, half transparent, partly see-through, frosted, milky,
    tinted glass, sheer, semi-opaque
  shown_by: bottle, plastic bottle, water bottle, labelled bottle, dirty window, frosted glass,
    stickers on glass, net curtain, sheer curtain, veil, plastic bag, plastic sheet, cling film,
    plastic wrap, bubble wrap, stained glass, lace, shower curtain, strip curtain, spectacles,
    glasses, steamed-up window, polytunnel, tarpaulin, cellophane, tracing paper, wax paper, gauze,
    fogged glass, misted window, polythene
523: # Entangled transparent objects
  example: Two clear hoses are twisted together, so you see each through the other.
  called: intertwined, tangled transparent, interlocking glass, twisted clear, knotted, nested
    transparent, tangle
  shown_by: clear hoses, clear tubes, plastic tubing, drip lines, laboratory glassware, glass
    sculpture, heap of plastic bottles, crumpled film, tangled nets, recycling, jellyfish
536: # Empty scene
  example: A drone tilts upwards and sees nothing but sky.
  called: empty, nothing there, no objects, only sky, sky, blank image, void, nothing in view,
    pointing up, looking at the sky, open space
  shown_by: all sky, clouds only, blue sky, open water, open ocean, inside a cloud, outer space,
    night sky, deep water, total whiteout
539: # Clutter
  example: A workbench is covered in tools, screws and cables, all at different distances.
  called: cluttered, messy, crowded, busy scene, many objects, lots of things, jumble, pile, heap,
    untidy, chaotic scene, complex scene, many small objects
  shown_by: crowd, people, pedestrians, messy desk, messy room, workbench, workshop, toys on the
    floor, shelves, supermarket shelf, bin picking, box of parts, rubble, debris, rubbish, litter,
    scrapyard, junk, market, heavy traffic, traffic jam, busy street, construction site, kitchen
    counter, tangled cables, storeroom, warehouse, rocks, laundry, dishes, busy junction, festival,
    parade, playground, garage, toolbox, fruit stall, vegetables
551: # Object split by an occluder
  example: Two pillars cut a plain wall into pieces, and the middle piece has no edge of its own.
  called: split by an obstacle, cut in two, divided, fragmented, partly hidden, separate pieces,
    disconnected parts, seen through a gap, interrupted surface, partial occlusion
  shown_by: wall behind a pillar, van behind a tree, car behind a pole, wall between chair legs, sky
    between branches, background between fingers, wall behind bars, gap between legs
584: # Row of identical objects
  example: Five identical bollards stand along the kerb at equal distances.
  called: identical objects, repeated objects, duplicates, evenly spaced, line of objects, same
    object many times, repeating objects, lined up, regular spacing, copies, in a row
  shown_by: bollards, posts, fence posts, row of cones, traffic cones, columns, colonnade, pillars,
    row of trees, avenue, orchard, parked cars, row of chairs, seats, lockers, row of windows,
    bottles on a shelf, cans, stacked boxes, pallets, warehouse racks, shelving, balusters, lamp
    posts, barrels, gravestones, production line, wheelie bins, terraced houses, server racks, car
    park
595: # Objects nearly touching
  example: A box stands a finger's width before another, and the two seem to be one.
  called: close together, touching, adjacent, tightly packed, small gap, narrow gap, similar depth,
    same distance, merge together, side by side, small depth difference, flush, low obstacle
  shown_by: stacked boxes, books on a shelf, person against a wall, leaning on a wall, bumper to
    bumper, tightly parked cars, picture frame on a wall, parcels, couple, paper on a desk, flat
    object on the floor, lost cargo, cupboard against a wall, low kerb, threshold
608: # Large occlusions
  example: A near pillar hides a person from the left camera but not from the right.
  called: occlusion, occluded, hidden, blocked, obstructed, half-occlusion, hidden behind, covered,
    concealed, obscured, disocclusion, blind spot, overlapping objects, foreground object, behind
    something, stereo shadow
  shown_by: pedestrian behind a car, behind a parked car, behind a pillar, behind a lorry, doorway,
    around a corner, tree trunk, furniture in the way, person in front, open door, gap between cars,
    child behind a van, bus in the way
622: # Regular occlusion
  example: You look at a playground through a chain-link fence.
  called: fence, mesh, grid in front, bars, netting, net, railing, through a fence, blinds, grating,
    lattice, slats
  shown_by: chain-link fence, wire fence, picket fence, wire mesh, chicken wire, Venetian blinds,
    window blinds, louvres, cage, gate, banister, balcony railing, balustrade, trellis, fly screen,
    mosquito net, tennis net, goal net, safety fence, grille, perforated sheet, cot, crib, guard
    rail, construction fence, bridge railing
626: # Chaotic occlusion
  example: A house shows only in scraps through the leaves of a hedge.
  called: foliage, leaves, vegetation, bushes, trees, branches, through the trees, plants, greenery,
    irregular occlusion
  shown_by: hedge, shrub, forest, woods, woodland, tree canopy, treetops, undergrowth, tall grass,
    reeds, thicket, jungle, crops, maize, corn, wheat, vines, weeds, ivy, bamboo, houseplant,
    flowers, garden, park, orchard, brambles, ferns, camouflage net, pine, palm trees, hay, straw,
    cornfield, rainforest, Christmas tree
631: # Order reversal
  example: A near pole is right of a far tree in the left picture, and left of it in the right one.
  called: ordering constraint, swapped order, order changes, switch sides, swap places, double nail
    illusion, ordering violation, crossing over, monotonicity, narrow foreground object
  shown_by: pole in front of a tree, near post and far post, finger in front of the face, signpost
    before a building, pencil held up, near pole
651: # Large deep shadow
  example: Under a bridge the road is black, while the street beyond is well lit.
  called: shade, deep shadow, dark shadow, big shadow, in shadow, shadow, dark area, dark patch,
    dark corner, crushed blacks, shaded area, unlit area
  shown_by: under a bridge, underpass, overpass, flyover, building shadow, shady side of the street,
    urban canyon, under a car, under the table, under the bed, under furniture, archway, dark
    doorway, alley, carport, cloud shadow, mountain shadow, inside a box, open garage, viaduct
671: # Regular shadows
  example: Sun through a railing lays a row of equal stripes on the path.
  called: striped shadows, shadow stripes, shadow pattern, repeating shadows, periodic shadows,
    shadow bars, shadow grid, bands of light and shade
  shown_by: fence shadow, railing shadow, shadows of blinds, sun through blinds, pergola, slatted
    roof, colonnade shadows, shadows of a row of trees, bridge truss shadow, window frame shadow,
    grating shadow
673: # Dappled shadows
  example: Sun through the leaves covers a forest road in bright and dark spots.
  called: dappled light, tree shadows, patchy light, patchy shadows, mottled light, leaf shadows,
    sun flecks, irregular shadows, spots of sunlight, broken shade, sun through trees
  shown_by: forest road, tree-lined street, under trees, shadows of branches, woodland path, sun
    through leaves, orchard floor, park path, avenue, forest floor, scattered cloud shadows
688: # Multiple reflections
  example: In a fitting room, angled mirrors show the same person three times.
  called: several reflections, many reflections, seen several times, double reflection, multiple
    mirrors, duplicate reflections, inter-reflection, multipath, several mirror images
  shown_by: fitting room, changing room, corner mirror, kaleidoscope, mirror cabinet, dressing
    table, double glazing, glass lobby, hair salon, dance studio, showroom
694: # Observer reflected
  example: A robot drives up to a mirror and sees its own two cameras.
  called: own reflection, self reflection, sees itself, camera reflected, camera in the mirror, ego
    reflection, selfie, reflection of the rig, my reflection
  shown_by: robot in a mirror, own car reflected, photographer reflected, drone reflected in a
    window, own car in a shop window, tripod in a mirror, reflection in the car ahead
695: # Concave mirror
  example: The hollow of a big spoon shows the room upside down.
  called: upside-down reflection, inverted reflection, hollow mirror, curved mirror, parabolic
    mirror, magnifying mirror, upside down
  shown_by: spoon, ladle, shaving mirror, make-up mirror, steel bowl, satellite dish, solar
    concentrator, telescope mirror, headlamp reflector, wok
698: # Reflection on glass
  example: In a shop window you see the goods and, on top of them, the street behind you.
  called: window reflection, glass reflection, reflection, reflection in a window, double image,
    superimposed, overlaid reflection, semi-reflective, see-through reflection, two layers
  shown_by: shop window, storefront, windscreen reflection, windshield reflection, dashboard
    reflection, dashboard reflected in the windscreen, car window, train window, window at night,
    display case, glass door, glass facade, framed picture, office glass, head-up display, museum
    cabinet, filming through a window
699: # Repeated reflections
  example: Each pane of an office block mirrors the same cloud.
  called: faceted reflection, tiled reflection, pattern of reflections, periodic reflections,
    repeating highlights, grid of reflections, facets
  shown_by: mirror tiles, glossy tiles, glass facade, window panes, curtain wall, office tower,
    disco ball, mirror ball, sequins, crystal, cut glass, glass bricks, solar farm, chequer plate,
    diamond plate
701: # Distorted reflections
  example: A street is mirrored in the curved side of a car, bent out of shape.
  called: warped reflection, wavy reflection, curved reflection, bent reflection, rippled
    reflection, convex mirror, irregular reflection, curved shiny surface
  shown_by: car body, bodywork, car bonnet reflection, ripples, waves, water, river, sea, lake,
    canal, ocean, harbour, choppy water, crumpled foil, tanker lorry, chrome bumper, kettle,
    saucepan, traffic mirror, security mirror, funhouse mirror, bauble, dented metal, shiny pipe,
    foil balloon, flying over water, water surface, wet rocks
705: # Object on its reflection
  example: A car on a wet road seems to continue downwards into its own mirror image.
  called: puddle, wet road, wet floor, shiny floor, polished floor, floor reflection, ground
    reflection, road reflection, reflective floor, wet ground, standing water, wet surface, wet
  shown_by: wet asphalt, wet street, wet pavement, after rain, ice, icy road, black ice, ice rink,
    frozen lake, flooded road, flood, marble floor, waxed floor, glossy table, hospital corridor,
    shopping mall, airport hall, spill, boat on water, lights on a wet road, slush, mopped floor,
    slippery road, rainy night
719: # Between two mirrors
  example: In a lift with mirrors on both sides, you are repeated without end.
  called: infinity mirror, infinite reflections, endless reflections, facing mirrors, parallel
    mirrors, opposite mirrors, hall of mirrors, recursive reflection, mirror tunnel
  shown_by: lift, elevator, mirrored lift, mirror maze, barber shop, mirrored corridor, mirror room
748: # Stacked transparency
  example: You see a street through both side windows of a parked bus.
  called: layers of glass, several panes, multiple transparent layers, glass behind glass, through
    two windows, overlapping transparent, double glass, layered
  shown_by: double glazing, through a car's windows, through a bus, revolving door, glass offices,
    meeting room, stacked glasses, row of display cases, double doors, greenhouse, stack of clear
    boxes, glass lift
754: # Rainbow
  example: The spray of a fountain shows a rainbow, at a slightly different place for each camera.
  called: colour bands in the sky, spectrum, coloured arc, halo in the sky, fogbow, sun dog
  shown_by: sun after rain, waterfall mist, fountain spray, sprinkler in the sun, garden hose,
    sunshower
758: # Interference rings
  example: Oil on a puddle shimmers in coloured rings.
  called: iridescent, oil film, oil slick, thin film, rainbow sheen, Newton's rings, coloured rings,
    holographic, pearlescent, shimmering colours, diffraction colours
  shown_by: oil spill, oil on water, petrol on the road, gasoline, diesel, soap bubble, CD, DVD,
    hologram, coated glass, mother of pearl, beetle, heat-tinted steel, wafer
783: # Cameras swapped
  example: The two cables were plugged in the wrong way round, so the left picture is the right one.
  called: left and right swapped, swapped images, reversed cameras, switched cameras, negative
    disparity, wrong way round, mixed up, inverted depth, flipped pair, wrong order, pseudoscopic
  shown_by: crossed cables, mislabelled files, rig mounted upside down, wrong camera index, swapped
    folders, wrong wiring
790: # Identical images
  example: By mistake the left picture was saved twice, so nothing shifts between the two.
  called: same image twice, duplicate image, duplicated frame, left equals right, no disparity, no
    parallax, zero baseline, mono, copied image, both the same, monocular
  shown_by: copied file, same camera twice, same stream, one camera only, 2D video, export mistake
793: # Wide baseline
  example: Cameras a metre apart look at a near box, and each sees another side of it.
  called: cameras far apart, large baseline, different viewpoints, viewpoint change, large parallax,
    different perspective, different angles, little overlap, camera spacing, converging cameras
  shown_by: toe-in, cameras on the wing tips, two drones, cameras at the roof corners, multi-view,
    aerial survey pair
803: # Very wide field of view
  example: A fisheye lens takes in the whole room, floor to ceiling.
  called: fisheye, wide angle, ultra wide, wide FOV, panoramic, omnidirectional, 180 degrees, 360
    camera, short focal length, wide lens
  shown_by: action camera, GoPro, surround view, parking camera, reversing camera, backup camera,
    dome camera, doorbell camera, spherical camera, FPV camera, VR camera
822: # View blocked by the vehicle
  example: The car's own bonnet fills the bottom of the picture, and a wiper crosses it.
  called: bonnet, hood, wiper, ego vehicle, own vehicle in view, blocked view, obstructed view,
    self-occlusion, rig in view, camera blocked, part of the robot
  shown_by: windscreen wiper, windshield wiper, wiper blade, dashboard, A-pillar, car hood,
    propeller in view, drone legs, landing gear, prop guard, wing, robot arm, gripper, manipulator,
    mount, bracket, roof rack, handlebar, forklift forks, excavator bucket, bow of the boat, finger
    over the lens, strap, sticker on the windscreen, chassis, payload, tape on the lens
853: # Rectification error
  example: After a knock, everything sits two pixels lower in the right picture than in the left.
  called: misaligned, miscalibrated, bad calibration, calibration error, vertical offset, vertical
    disparity, decalibration, not rectified, unrectified, rows do not line up, epipolar error,
    vertical shift, calibration, out of alignment
  shown_by: knocked camera, bumped rig, bent mount, loose camera, thermal drift, calibration drift,
    tilted camera, rolled camera, flexing rig, wrong extrinsics, one image higher, out of sync,
    unsynchronised cameras, time offset, trigger delay
876: # Camera rotation blur
  example: The camera jolts over a pothole, and near and far are smeared alike.
  called: camera shake, shaky, vibration, jitter, panning, turning, jolt, whole image blurred,
    motion blur, blur, unsteady, rotation, jerk, wobble
  shown_by: handheld, bumpy road, pothole, speed bump, rough terrain, off-road, sharp turn,
    cornering, drone yaw, wind gust, gimbal, whip pan, robot turning, walking robot, head movement,
    cobbled street, roundabout, washboard
904: # Camera motion blur
  example: At motorway speed, the verge and the near road are smeared while the distance stays
    sharp.
  called: motion blur, ego motion, driving fast, high speed, speed blur, moving camera, blur, fast
    flight, forward motion, long exposure, slow shutter, blurred ground
  shown_by: motorway, highway, racing, racing drone, low flight, train ride, blurred roadside, side
    window view, blurred road, fast robot, blurred verge, freeway
916: # Dirt on one lens
  example: A splash of dried mud leaves a soft dark patch in the left picture only.
  called: dirty lens, smudge, mud on the lens, dust on the lens, soiling, spot on the lens, dirt,
    smear, stain on the lens, lens contamination, one camera dirty, speck, blotch
  shown_by: fingerprint, thumbprint, grease, mud splash, mud, bird droppings, bird poo, squashed
    insect, bug splat, dead fly, hair on the lens, cobweb, spider web, sensor dust, paint splash,
    leaf stuck on the lens, oil on the lens, snow on the lens, lint
918: # Lens hood in view
  example: The rim of the housing shows as black corners.
  called: black corners, lens hood, lens shade, housing in view, lens barrel, mechanical vignetting,
    image circle, round image, black border, blocked corners, black edges
  shown_by: sun shade, filter ring, camera case, enclosure, porthole, endoscope, peephole,
    waterproof housing, lens rim, matte box
921: # Cracked lens
  example: A stone has cracked the front glass, and a jagged line runs through the picture.
  called: crack, broken lens, scratched lens, scratch, damaged lens, shattered, broken glass,
    chipped, fracture, damaged camera
  shown_by: stone chip, cracked windscreen, cracked windshield, cracked cover glass, dropped camera,
    crash damage, scuffed dome, vandalism, smashed
922: # Veiling flare
  example: With the sun just outside the picture, a milky veil washes out half of it.
  called: lens flare, flare, stray light, veiling glare, washed out, milky, hazy image, sun haze,
    light leak, faded, loss of contrast, glare, veil
  shown_by: sun just outside the frame, sun on a dirty windscreen, low sun, backlight, fogged lens,
    steamed-up lens, misted windscreen, condensation, greasy lens, side light, dusty dome
926: # Dirt on both lenses
  example: After a day on a muddy track, both lenses are spotted, each in its own places.
  called: dirty lenses, dirty windscreen, dirty windshield, dirty cameras, dirty glass, grime,
    soiled, muddy lenses, dusty lenses, filthy, dirt, contamination
  shown_by: road salt, slush, mud spatter, off-road, bugs on the windscreen, wiper smears, frost,
    ice on the lens, frozen windscreen, iced-over camera, snow on the windscreen, pollen on the
    glass, dried water spots, sea salt, soot, farm dust, quarry, mud splatter, splatter, sand on the
    lens
933: # Rolling shutter
  example: Filmed from a moving train, upright poles all lean to one side.
  called: jello, jelly effect, skew, wobble, slanted verticals, leaning poles, shear, line readout,
    CMOS skew, wavy image, no global shutter
  shown_by: bent propeller, drone vibration, phone camera, fast pan, leaning buildings, skewed
    lorry, action camera, flash band, webcam
938: # Drops on the glass
  example: Raindrops on the windscreen each show a small warped copy of the street.
  called: raindrops, droplets, water drops, wet lens, water on the lens, rain on the windscreen,
    rain on the windshield, rain on the lens, wet windscreen, windshield, windscreen, rain, drips
  shown_by: condensation, dew, splash, sea spray, rain on a window, melting snow, car wash, wet
    dome, beads of water, running water on glass, fogged-up lens, washer fluid, rainy day, moisture
955: # Chromatic aberration
  example: Dark branches against the sky have a purple edge on one side and a green one on the
    other.
  called: colour fringes, purple fringing, fringing, coloured edges, rainbow edges, colour bleeding,
    colour halo, dispersion, red and blue edges, colour shift at edges
  shown_by: cheap lens, plastic lens, branches against the sky, demosaicing artefacts, false colour,
    Bayer artefacts, zipper artefacts
982: # Lens distortion
  example: A straight door frame bows outwards near the edge of the picture.
  called: barrel distortion, pincushion, bent lines, curved lines, warped image, radial distortion,
    distorted, bowed, bulging, curved horizon, not undistorted, stretched corners
  shown_by: fisheye, wide angle, action camera, GoPro, wrong intrinsics, raw image, dome port,
    curved windscreen, cheap lens, bent buildings
983: # Vignetting with near objects
  example: In a narrow aisle, the near shelves lie in the picture's dark corners.
  called: vignetting, vignette, dark corners, dark edges, lens shading, corner falloff, bright
    centre, darker towards the edges, tunnel vision
  shown_by: wide aperture, cheap lens, endoscope, narrow aisle, flat field, wide angle lens
998: # Starburst
  example: At night every street lamp has a star of rays, turned differently in each picture.
  called: sunstar, star pattern, diffraction spikes, light rays, rays, spikes, star effect, light
    streaks, sun rays, starry lights, lens flare
  shown_by: street lamps at night, small aperture, headlight rays, streaks from wiper marks, sun
    through a gap, anamorphic streak, star filter
1016: # Shallow depth of field
  example: The cup in front is sharp, and the room behind it is a blur in both pictures.
  called: out of focus, defocus, blurry, bokeh, blurred background, blurred foreground, unfocused,
    soft focus, not sharp, wrong focus, blur, focus, DoF
  shown_by: macro, portrait mode, wide aperture, telephoto, close-up, microscope, focused on the
    windscreen, autofocus failure, tilt-shift, zoom lens
1059: # Aperture ghosts
  example: A chain of pale hexagons runs from the sun across the picture.
  called: lens flare, flare spots, ghosts, flare circles, hexagons, orbs, light spots, sun spots,
    coloured circles, polygons of light, flare artefacts, rings of light
  shown_by: shooting into the sun, green dot, headlight ghosts, iris shapes, chain of circles, sun
    flare
1090: # Aliasing
  example: In a rendered picture, every slanted edge is a staircase of pixels.
  called: jaggies, jagged edges, staircase effect, stair-stepping, no anti-aliasing, pixelated
    edges, undersampling, too sharp, oversharpened, sawtooth edges
  shown_by: rendered image, synthetic image, computer graphics, CGI, simulation, video game, nearest
    neighbour, downsampling, line skipping, broken thin lines, interlacing
1091: # Sensor moiré
  example: A finely striped shirt shows broad wavy bands, and other ones in each picture.
  called: moiré, moiré pattern, wavy bands, interference pattern, beat pattern, false pattern,
    swirls, shimmering pattern, fine pattern
  shown_by: pinstripe shirt, fine fabric, filming a screen, LED wall, fine mesh, distant roof tiles,
    distant bricks, speaker grille, halftone print, fine stripes
1094: # One camera out of focus
  example: The left picture is crisp and the right one is slightly soft.
  called: one image blurry, one camera blurry, focus mismatch, unequal focus, different sharpness,
    one side soft, out of focus, defocus, left blurry, right blurry, asymmetric blur, blurry
  shown_by: loose lens, autofocus hunting, focus drift, knocked focus ring, one lens fogged,
    mismatched lenses, protective film left on
1105: # Ghost copies
  example: A faint second copy of a bright window floats elsewhere in the picture.
  called: ghost image, ghosting, double image, faint copy, internal reflection, phantom, duplicate
    object, double vision, echo, double exposure, afterimage
  shown_by: filter reflection, cover glass reflection, doubled headlights, mirrored lights in the
    sky, inverted copy of a lamp, HDR ghosting, beam splitter
1120: # Overexposure
  example: Just after a tunnel, the camera has not yet adjusted, and the street is nearly all white.
  called: overexposed, too bright, blown out, washed out, saturated, clipped, white image, burnt
    out, bright, all white, bleached, whiteout, exposure too long, saturation, exposure
  shown_by: leaving a tunnel, tunnel exit, auto exposure lag, bright snow, sunny beach, bright day,
    stepping outside, too much gain, desert sun, lights switched on, camera blinded
1123: # Underexposure
  example: At dusk the street can still be made out, but most of the picture is nearly black.
  called: underexposed, too dark, dark, low light, dim, poorly lit, badly lit, dimly lit, night,
    gloomy, dark image, not enough light, poor lighting, exposure too short, weak light, exposure
  shown_by: dusk, twilight, dawn, evening, night time, night driving, nightfall, entering a tunnel,
    dark room, dim corridor, underground car park, parking garage, basement, candlelight, moonlight,
    dark warehouse, dark forest, after sunset, attic
1132: # Unequal exposure
  example: Each camera set its own exposure, so the left picture is clearly brighter than the right.
  called: exposure mismatch, brightness difference, different brightness, one image darker, one
    image brighter, different exposure, gain mismatch, radiometric difference, left darker than
    right, right brighter than left, photometric mismatch, brightness mismatch
  shown_by: independent auto exposure, one camera in shade, different gain, different shutter,
    filter on one lens, flicker, flickering light, LED flicker, strobe, unsynchronised flash,
    mismatched cameras, stroboscope, flashing light
1158: # Low resolution
  example: A pedestrian down the street is a blob of six pixels.
  called: low-res, pixelated, few pixels, tiny objects, small objects, coarse image, small image,
    blocky, downscaled, poor quality, lack of detail, too small, upscaled
  shown_by: thumbnail, QVGA, VGA, webcam, CCTV, thermal camera, digital zoom, binning, distant
    pedestrian, cheap camera, tiny sign
1162: # Non-square pixels
  example: An old video camera's pixels are twice as wide as high, so wheels come out oval.
  called: stretched image, squashed image, aspect ratio, anamorphic, rectangular pixels, squeezed,
    wrong proportions, elongated pixels, anisotropic
  shown_by: analogue video, interlaced video, single field, PAL, NTSC, oval wheels, resized
    unevenly, horizontal binning, camcorder
1166: # Fixed-pattern noise
  example: The same bright specks sit at the same pixels in every frame.
  called: hot pixels, dead pixels, stuck pixels, defective pixels, bad pixels, FPN, static noise,
    pixel defects, fixed specks, non-uniformity, broken pixels, noise
  shown_by: damaged sensor, thermal camera, hot sensor, radiation damage, laser damage, dark
    current, old camera, burn-in
1204: # Unequal white balance
  example: The left picture is bluish and the right one yellowish.
  called: white balance, colour mismatch, colour cast, different colours, different tint, colour
    temperature, colour difference, colour shift, one image bluer, warm and cool, hue difference,
    wrong colours
  shown_by: auto white balance, yellowish, bluish, greenish, pinkish, reddish, mismatched cameras,
    missing infrared filter, tinted windscreen strip, daylight and tungsten, colours look off, odd
    colours
1217: # Sensor noise
  example: A picture taken in a dim room is covered in dancing grain.
  called: noise, noisy, grainy, grain, speckle, high ISO, high gain, static, salt and pepper, low
    signal to noise, SNR, shot noise, Gaussian noise, colour noise, snowy picture
  shown_by: low light, night video, cheap camera, small sensor, night vision, film grain, amplified
    image, thermal noise, webcam, short exposure
1222: # Blooming or smear
  example: A headlight swells into a blob and draws a bright line from top to bottom.
  called: bloom, smear, glow, halo, vertical streak, bright line through the image, light bleeding,
    CCD smear, halation, charge overflow, light spill, bright column
  shown_by: halo around lights, glowing headlights, sun streak, welding, CCD camera, black sun,
    laser dazzle, street lamp glow
1232: # Striped sensor pattern
  example: Faint horizontal bars lie over the whole picture, whatever it shows.
  called: banding, scan lines, horizontal lines, vertical lines, stripes in the image, row noise,
    column noise, electrical interference, line noise, rolling bars, flicker, grid artefact
  shown_by: LED flicker, mains flicker, fluorescent flicker, PWM, interlacing, combing,
    electromagnetic interference, EMI, bad cable, analogue video link, motor noise, raw Bayer
    pattern, readout noise, glitch
1253: # Coarse quantisation
  example: In a heavily compressed video, the sky breaks into steps and square blocks.
  called: compression, compression artefacts, JPEG, blocky, banding, posterisation, low bit depth,
    macroblocks, low bitrate, contouring, few grey levels, artefacts, lossy, colour steps, blocking
  shown_by: JPEG artefacts, video stream, MPEG, H.264, codec, YouTube, GIF, dithering, bands in the
    sky, poor connection, packet loss, corrupted frame, ringing, dashcam video, low quality
1261: # Negative or swapped channels
  example: One camera's red and blue are exchanged, so faces are blue and the sky is orange.
  called: inverted colours, negative image, BGR, RGB swapped, red and blue swapped, wrong colours,
    channel order, false colours, inverted image, colour channels, weird colours
  shown_by: blue faces, orange sky, wrong Bayer pattern, wrong pixel format, YUV mix-up, white hot
    and black hot, driver bug, film negative, purple and green image
1265: # Wrong response curve
  example: A log-encoded picture looks flat and grey beside a normal one.
  called: gamma, wrong gamma, tone curve, tone mapping, log encoding, non-linear response, contrast
    curve, flat profile, logarithmic, gamma mismatch, different contrast
  shown_by: sRGB and linear, raw image, log footage, HDR sensor, companding, lookup table, LUT,
    histogram equalisation, colour grading, contrast enhancement, picture profile
