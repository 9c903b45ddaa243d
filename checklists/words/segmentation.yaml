# Everyday words and an example for each entry of ../segmentation.yaml. All of it is model-labelled.
# `called` is what people call the hazard, the likeliest first; `shown_by` is what shows it.
# `like` takes in the words of those entries of stereo.yaml.
0: # No light
  example: Beside the road lies a black area that could be a field, a wall or a crowd.
  like: [0]
5: # Hard shadows
  example: A street lamp throws the black shadow of a van across the pavement.
  like: [5, 671, 673]
12: # Row of lights
  example: A chain of street lamps is all that you see of a bridge.
  like: [12, 63]
22: # Light falls off with distance
  example: The road is bright for twenty metres and then fades to black.
  like: [22, 142]
45: # Light source in view
  example: Oncoming headlights hide the car that carries them.
  like: [45, 26]
76: # Single-colour light
  example: Under orange lamps the grass has the colour of the road.
  like: [76]
125: # Light too strong
  example: A pedestrian right before the headlights is a white shape.
  like: [125, 1120, 482]
126: # Very bright beside very dark
  example: A bright petrol station stands beside a street that is all black.
  like: [126]
  shown_by: petrol station, gas station, lit shop front
183: # Fog or haze
  example: Spray behind a lorry turns the cars ahead into grey shapes.
  like: [183, 200, 208]
244: # Large particles
  example: Snowflakes light up in the headlights like small lamps.
  like: [244, 266]
245: # Dense particles
  example: In a downpour the outlines of cars and people dissolve.
  like: [245, 271, 259]
283: # Object out of place
  example: A car is parked on the pavement, or a sofa lies on the road.
  called: wrong place, unexpected place, out of context, misplaced, unusual position, where it
    should not be
  shown_by: car on the pavement, pedestrian on the motorway, jaywalker, person on the road, boat on
    a trailer, bicycle on a roof rack, fallen tree, furniture on the road, car transporter, cyclist
    on the footpath, illegal parking
294: # Very close object
  example: The side of a bus fills the picture, with no wheel or window to name it by.
  like: [294]
299: # Distant objects
  example: A pedestrian at the far end of the street is a few dark pixels.
  like: [299, 1158]
305: # Object motion blur
  example: A cyclist who crosses in front of you is a smear without an outline.
  like: [305, 365]
316: # Thin structures
  example: A signpost is two pixels wide against the night sky.
  like: [316, 370]
  shown_by: fence, railing
321: # Object cut by the border
  example: Only the front wheel and one arm of a cyclist are in the picture.
  like: [322]
  called: half visible, half a car, half a person
383: # Unusual shape
  example: A cargo bicycle looks like neither a bicycle nor a car.
  called: odd shape, strange shape, weird vehicle, rare vehicle, atypical, unusual pose, odd
    looking, unusual appearance, deformed
  shown_by: cargo bike, recumbent, tandem, rickshaw, tuk-tuk, tractor, excavator, costume, fancy
    dress, umbrella, wheelchair, person lying down, crouching, overturned car, oversize load,
    trailer, street sweeper, mobility scooter, wreck
444: # No texture
  example: A smooth grey area could be a wall, the road or the sky.
  like: [444, 449, 376]
452: # Picture of an object
  example: A life-size person smiles from an advert at a bus stop.
  like: [452]
  shown_by: statue, mannequin
466: # Edge without contrast
  example: An unlit tree melts into the night sky.
  like: [466]
  shown_by: tree against the night sky, dark roof
476: # Black object
  example: A pedestrian in a black coat crosses an unlit road.
  like: [476]
478: # Mirror surface
  example: A wet road mirrors every tail light as a long red streak.
  like: [478, 705, 701, 481]
484: # Retroreflector
  example: A road sign shines in the headlights as if it were a lamp.
  like: [484]
502: # Transparent object
  example: People wait behind the glass of a bus shelter.
  like: [502, 507, 622]
539: # Clutter
  example: Bicycles, bins, signs and people crowd one street corner.
  like: [539]
551: # Object split by an occluder
  example: A lamp post cuts a parked car into two pieces.
  like: [551]
552: # Object of no class
  example: A deer stands on the road, and no class fits it.
  called: unknown object, unknown class, novel object, out of distribution, OOD, unlabelled,
    anomaly, unfamiliar, open set, obstacle, animal, void class
  shown_by: deer, dog, cat, cow, horse, sheep, fox, boar, wildlife, barrier, traffic cone,
    roadworks, debris, lost cargo, tyre on the road, box on the road, rubbish bin, pram, stroller,
    skip, dumpster, rock, e-scooter, shopping trolley
608: # Large occlusions
  example: Only a child's head shows above a parked car.
  like: [608, 626]
651: # Large deep shadow
  example: Under a bridge you cannot see where the road ends and the pavement begins.
  like: [651]
698: # Reflection on glass
  example: The lit dashboard is mirrored in the windscreen, on top of the road.
  like: [698]
822: # View blocked by the vehicle
  example: The bonnet fills the bottom of the picture.
  like: [822, 918]
904: # Camera motion blur
  example: In a turn at night, every lamp is drawn out into a line.
  like: [904, 876]
  shown_by: light trails
922: # Veiling flare
  example: A street lamp spreads a milky veil over the top of the picture.
  like: [922, 1222]
926: # Dirt on the lens
  example: Smears on the windscreen blur the cars ahead.
  like: [926, 916, 921]
938: # Drops on the glass
  example: Each raindrop on the windscreen lights up as a bright disc.
  like: [938]
998: # Starburst
  example: Long rays from a street lamp cross the house behind it.
  like: [998]
1016: # Out of focus
  example: The camera has focused on the windscreen, and the street is a blur.
  like: [1016]
1059: # Aperture ghosts
  example: A green spot floats in the sky, opposite a bright headlight.
  like: [1059, 1105]
1123: # Underexposure
  example: The lamps look right, and everything else is nearly black.
  like: [1123]
1204: # Wrong white balance
  example: The whole street is orange, even the snow.
  called: white balance, colour cast, tint, wrong colours, colour temperature, colour shift, hue,
    too warm, too cold
  shown_by: yellowish, bluish, greenish, reddish, orange image, auto white balance, tungsten, sepia
1217: # Sensor noise
  example: The dark sky is a carpet of coloured speckle.
  like: [1217, 1166]
1253: # Coarse quantisation
  example: The night sky breaks into a few flat blocks.
  like: [1253]
