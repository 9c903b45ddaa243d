name: CV-HAZOP starter for night-time segmentation
task: segmentation
note: 'A starting point, model-labelled: the choice of entries, their titles, criteria, scopes and test
  cases have had no expert review. HID, location, guide word and parameter are those of the generic CV-HAZOP
  list (Zendel et al., ICCV 2015). “Large” means at least 1/64 of the image, unless the study sets
  another share.'
sources:
  derived: Derived from the generic list (model-labelled)
entries:
- hid: 0
  location: Light Sources
  guide_word: 'No'
  parameter: Number
  title: No light
  criterion: A large area is so dark that nothing in it can be recognised, even with the exposure raised.
  scope: region
  source: derived
  test_case: ugly
- hid: 5
  location: Light Sources
  guide_word: Less
  parameter: Number
  title: Hard shadows
  criterion: One lamp casts sharp shadows that cut across a surface of a single class.
  scope: region
  source: derived
  test_case: bad
- hid: 12
  location: Light Sources
  guide_word: Spatial periodic
  parameter: Number
  title: Row of lights
  criterion: A line of street lamps or lit windows forms a pattern that stands out more than what carries
    it.
  scope: region
  source: derived
  test_case: bad
- hid: 22
  location: Light Sources
  guide_word: Less
  parameter: Position
  title: Light falls off with distance
  criterion: Only what is near the headlights is lit, and the same surface fades into darkness further
    away.
  scope: region
  source: derived
  test_case: bad
- hid: 45
  location: Light Sources
  guide_word: In front of
  parameter: Position
  title: Light source in view
  criterion: A lamp or headlight shines into the camera and hides what is around it.
  scope: region
  source: derived
  test_case: bad
- hid: 76
  location: Light Sources
  guide_word: 'No'
  parameter: Spectrum
  title: Single-colour light
  criterion: Sodium, neon or signal light tints surfaces so that their usual colours are gone.
  scope: region
  source: derived
  test_case: bad
- hid: 125
  location: Light Sources
  guide_word: More
  parameter: Intensity
  title: Light too strong
  criterion: A lit surface is burnt out to white, so that its class cannot be told.
  scope: region
  source: derived
  test_case: ugly
- hid: 126
  location: Light Sources
  guide_word: As well as
  parameter: Intensity
  title: Very bright beside very dark
  criterion: Lit and unlit areas meet, and one of them loses its detail.
  scope: region
  source: derived
  test_case: bad
- hid: 183
  location: Medium
  guide_word: Less
  parameter: Transparency
  title: Fog or haze
  criterion: Fog, spray or exhaust lowers the contrast of what lies behind it.
  scope: region
  source: derived
  test_case: bad
- hid: 244
  location: Medium
  guide_word: More
  parameter: Particles
  title: Large particles
  criterion: Snowflakes, leaves or insects catch the light and look like small objects.
  scope: region
  source: derived
  test_case: bad
- hid: 245
  location: Medium
  guide_word: More
  parameter: Particles
  title: Dense particles
  criterion: Rain or snow is dense enough to veil the outlines of objects.
  scope: frame
  source: derived
  test_case: bad
- hid: 283
  location: Object
  guide_word: Other than
  parameter: Position
  title: Object out of place
  criterion: An object stands where its class is not expected, such as a car on the pavement.
  scope: region
  source: derived
  test_case: bad
- hid: 294
  location: Object
  guide_word: Close
  parameter: Position
  title: Very close object
  criterion: An object is so close that only a part of its surface fills much of the image.
  scope: region
  source: derived
  test_case: bad
- hid: 299
  location: Object
  guide_word: Remote
  parameter: Position
  title: Distant objects
  criterion: People or vehicles are so far away that they merge with the background.
  scope: region
  source: derived
  test_case: bad
- hid: 305
  location: Object
  guide_word: Faster
  parameter: Position
  title: Object motion blur
  criterion: A moving object is smeared, so that its outline is unclear.
  scope: region
  source: derived
  test_case: bad
- hid: 316
  location: Object
  guide_word: Less
  parameter: Size
  title: Thin structures
  criterion: Poles, fences or bicycles are only a few pixels wide.
  scope: region
  source: derived
  test_case: bad
- hid: 321
  location: Object
  guide_word: Part of
  parameter: Size
  title: Object cut by the border
  criterion: Less than half of a person or vehicle lies inside the image.
  scope: region
  source: derived
  test_case: bad
- hid: 383
  location: Object
  guide_word: Other than
  parameter: Complexity
  title: Unusual shape
  criterion: An object looks unlike the usual members of its class, such as a cargo bicycle.
  scope: region
  source: derived
  test_case: bad
- hid: 444
  location: Object
  guide_word: 'No'
  parameter: Texture
  title: No texture
  criterion: A large surface shows no texture that would tell its class.
  scope: region
  source: derived
  test_case: bad
- hid: 452
  location: Object
  guide_word: As well as
  parameter: Texture
  title: Picture of an object
  criterion: A poster, screen or painted vehicle shows something of another class.
  scope: region
  source: derived
  test_case: bad
- hid: 466
  location: Object
  guide_word: Close
  parameter: Texture
  title: Edge without contrast
  criterion: Two classes meet with no visible edge, as an unlit tree does with the night sky.
  scope: region
  source: derived
  test_case: bad
- hid: 476
  location: Object
  guide_word: 'No'
  parameter: Reflectance
  title: Black object
  criterion: A dark person or vehicle can hardly be told from what is behind it.
  scope: region
  source: derived
  test_case: bad
- hid: 478
  location: Object
  guide_word: More
  parameter: Reflectance
  title: Mirror surface
  criterion: A wet road or polished surface mirrors lights or objects.
  scope: region
  source: derived
  test_case: bad
- hid: 484
  location: Object
  guide_word: Reverse
  parameter: Reflectance
  title: Retroreflector
  criterion: A sign, plate or vest throws the headlights back and glows like a lamp.
  scope: region
  source: derived
  test_case: bad
- hid: 502
  location: Object
  guide_word: More
  parameter: Transparency
  title: Transparent object
  criterion: Another class is seen through a window, shelter or mesh.
  scope: region
  source: derived
  test_case: bad
- hid: 539
  location: Objects
  guide_word: More
  parameter: Number
  title: Clutter
  criterion: Many small objects of different classes crowd together.
  scope: region
  source: derived
  test_case: bad
- hid: 551
  location: Objects
  guide_word: Part of
  parameter: Number
  title: Object split by an occluder
  criterion: Something in front cuts one object into separate pieces.
  scope: region
  source: derived
  test_case: bad
- hid: 552
  location: Objects
  guide_word: Other than
  parameter: Number
  title: Object of no class
  criterion: A prominent object, such as an animal or a barrier, belongs to none of the classes.
  scope: region
  source: derived
  test_case: ugly
- hid: 608
  location: Objects
  guide_word: More
  parameter: Occlusion
  title: Large occlusions
  criterion: More than half of a person or vehicle is hidden behind others.
  scope: region
  source: derived
  test_case: bad
- hid: 651
  location: Objects
  guide_word: More
  parameter: Shadowing
  title: Large deep shadow
  criterion: A shadow is deep enough to hide where one class ends and the next begins.
  scope: region
  source: derived
  test_case: ugly
- hid: 698
  location: Objects
  guide_word: Where else
  parameter: Reflectance
  title: Reflection on glass
  criterion: The windscreen or a window lays a reflection over the scene.
  scope: region
  source: derived
  test_case: bad
- hid: 822
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Field of View
  title: View blocked by the vehicle
  criterion: The bonnet, a wiper or the camera's mount covers part of the view.
  scope: region
  source: derived
  test_case: ugly
- hid: 904
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Viewing position
  title: Camera motion blur
  criterion: The camera's own motion smears the image during a long exposure.
  scope: frame
  source: derived
  test_case: bad
- hid: 922
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Transparency
  title: Veiling flare
  criterion: Stray light in the lens spreads a bright veil over part of the image.
  scope: region
  source: derived
  test_case: bad
- hid: 926
  location: Observer - Optomechanics
  guide_word: Spatial aperiodic
  parameter: Transparency
  title: Dirt on the lens
  criterion: Spots or smears on the lens or windscreen blur parts of the image.
  scope: region
  source: derived
  test_case: bad
- hid: 938
  location: Observer - Optomechanics
  guide_word: In front of
  parameter: Transparency
  title: Drops on the glass
  criterion: Drops distort the scene, or light up as bright discs.
  scope: region
  source: derived
  test_case: bad
- hid: 998
  location: Observer - Optomechanics
  guide_word: Spatial aperiodic
  parameter: Lenses geometry
  title: Starburst
  criterion: Rays spread from bright lights across their neighbours.
  scope: region
  source: derived
  test_case: bad
- hid: 1016
  location: Observer - Optomechanics
  guide_word: Less
  parameter: Focusing
  title: Out of focus
  criterion: Objects are so blurred that their outlines cannot be placed.
  scope: region
  source: derived
  test_case: bad
- hid: 1059
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Aperture
  title: Aperture ghosts
  criterion: Reflections inside the lens put spots of light where there is no lamp.
  scope: region
  source: derived
  test_case: bad
- hid: 1123
  location: Observer - Electronics
  guide_word: Less
  parameter: Exposure and shutter
  title: Underexposure
  criterion: The exposure is set for the lamps, and leaves most of the scene nearly black.
  scope: frame
  source: derived
  test_case: bad
- hid: 1204
  location: Observer - Electronics
  guide_word: Other than
  parameter: Spectral efficiency
  title: Wrong white balance
  criterion: The whole image has a colour cast.
  scope: frame
  source: derived
  test_case: bad
- hid: 1217
  location: Observer - Electronics
  guide_word: Less
  parameter: Quality
  title: Sensor noise
  criterion: Grain or coloured speckle is as strong as the texture of the surfaces.
  scope: frame
  source: derived
  test_case: bad
- hid: 1253
  location: Observer - Electronics
  guide_word: Less
  parameter: Quantization/Sampling
  title: Coarse quantisation
  criterion: Dark areas break into bands or blocks of a few levels.
  scope: region
  source: derived
  test_case: bad
