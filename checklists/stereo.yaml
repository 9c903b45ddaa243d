name: CV-HAZOP for stereo vision
task: stereo
note: 42 entries are the paper's (Zendel et al., CVPR 2017); 75 are re-derived from the generic CV-HAZOP
  list and are model-labelled, as are every scope and the test cases outside Table 3. “Large” means at
  least 1/64 of the image, unless the study sets
  another share.
sources: {table-2: 'Table 2 of the paper: found by its authors', table-3: 'Table 3 of the paper: found
    by its authors in no dataset', derived: 'Re-derived from the generic list (model-labelled), not the
    authors'' own'}
entries:
- hid: 0
  location: Light Sources
  guide_word: 'No'
  parameter: Number
  title: No light
  criterion: The image is so underexposed that it shows little but sensor black-level noise.
  scope: frame
  source: table-2
  test_case: bad
  see_also: [142, 651, 1123]
  cue: darkness
- hid: 5
  location: Light Sources
  guide_word: Less
  parameter: Number
  title: Hard shadows
  criterion: A single light source casts sharp-edged shadows that cross otherwise uniform surfaces.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 6
  location: Light Sources
  guide_word: As well as
  parameter: Number
  title: Light and its reflection on one row
  criterion: A light source and its reflection are both visible on the same epipolar line.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 12
  location: Light Sources
  guide_word: Spatial periodic
  parameter: Number
  title: Row of lights
  criterion: Several evenly spaced light sources line up along one epipolar line.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 22
  location: Light Sources
  guide_word: Less
  parameter: Position
  title: Light falls off with distance
  criterion: A light next to the cameras leaves near objects bright and the far scene dark.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: fall-off
- hid: 26
  location: Light Sources
  guide_word: Part of
  parameter: Position
  title: Light cut by the border
  criterion: A light source is in view and is cut off by the image border.
  scope: region
  source: table-2
  test_case: bad
  see_also: [45]
- hid: 45
  location: Light Sources
  guide_word: In front of
  parameter: Position
  title: Light source in view
  criterion: A light source is fully in view and outshines the area around it.
  scope: region
  source: derived
  test_case: bad
  see_also: [26]
- hid: 52
  location: Light Sources
  guide_word: Behind
  parameter: Position
  title: Flat light from behind
  criterion: Light from behind the cameras removes shading, so smooth surfaces show almost no contrast.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 53
  location: Light Sources
  guide_word: Behind
  parameter: Position
  title: Observer's shadow
  criterion: The shadow of the camera rig or its vehicle falls into the scene.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 63
  location: Light Sources
  guide_word: As well as
  parameter: Area
  title: Long thin light
  criterion: A long, thin light source such as a neon tube makes an elongated overexposed area.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 76
  location: Light Sources
  guide_word: 'No'
  parameter: Spectrum
  title: Single-colour light
  criterion: Light of one colour makes differently coloured surfaces look alike.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: one-colour
- hid: 102
  location: Light Sources
  guide_word: More
  parameter: Texture
  title: Projected pattern
  criterion: A light source projects a pattern that could be mistaken for surface texture.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 107
  location: Light Sources
  guide_word: As well as
  parameter: Texture
  title: Projected moiré
  criterion: A projected regular pattern produces clearly different moiré in the left and right image.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 125
  location: Light Sources
  guide_word: More
  parameter: Intensity
  title: Light too strong
  criterion: Directly lit surfaces are clipped to white while the rest of the image is well exposed.
  scope: region
  source: derived
  test_case: bad
  see_also: [1120]
  cue: clipped-surface
- hid: 126
  location: Light Sources
  guide_word: As well as
  parameter: Intensity
  title: Very bright beside very dark
  criterion: Strong and weak lighting are mixed, so one image has both clipped and nearly black areas.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: bright-and-dark
- hid: 142
  location: Light Sources
  guide_word: Less
  parameter: Beam properties
  title: Focused beam
  criterion: A narrow beam lights only part of the scene and leaves a large area badly underexposed.
  scope: region
  source: table-2
  test_case: bad
  see_also: [0, 651, 1123]
  cue: beam
- hid: 183
  location: Medium
  guide_word: Less
  parameter: Transparency
  title: Fog or haze
  criterion: Fog or haze lowers visibility more and more with distance.
  scope: region
  source: table-2
  test_case: bad
  see_also: [200, 208]
  cue: haze
- hid: 189
  location: Medium
  guide_word: As well as
  parameter: Transparency
  title: Refraction between media
  criterion: Part of the scene is seen through a water surface or thick glass and appears displaced.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 200
  location: Medium
  guide_word: As well as
  parameter: Spectrum
  title: Medium matches the object
  criterion: Objects in fog, smoke or water have so nearly its colour that their outlines vanish even
    close to the cameras.
  scope: region
  source: derived
  test_case: bad
  see_also: [183, 208]
  cue: haze
- hid: 204
  location: Medium
  guide_word: More
  parameter: Texture
  title: Turbulent medium
  criterion: Heat shimmer or turbulence visibly distorts what lies behind it.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 208
  location: Medium
  guide_word: As well as
  parameter: Texture
  title: Smoke that looks solid
  criterion: A cloud of smoke, steam or dust has outlines and texture like a solid object.
  scope: region
  source: derived
  test_case: bad
  see_also: [183, 200]
- hid: 216
  location: Medium
  guide_word: Spatial periodic
  parameter: Texture
  title: Caustics
  criterion: The medium throws a repeating light pattern, such as water caustics, onto surfaces.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 244
  location: Medium
  guide_word: More
  parameter: Particles
  title: Large particles
  criterion: Snowflakes, hail or drops are large enough to be seen as separate objects.
  scope: region
  source: derived
  test_case: bad
  see_also: [245, 266, 271]
  cue: particles
- hid: 245
  location: Medium
  guide_word: More
  parameter: Particles
  title: Dense particles
  criterion: So many visible particles, such as pollen or small leaves, fill the air that they veil the
    whole scene.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: [244, 266, 271]
  cue: particles
- hid: 259
  location: Medium
  guide_word: Where else
  parameter: Particles
  title: Particles in half the scene
  criterion: About half of the scene is clear while the other half holds many particles.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
  cue: particles
- hid: 266
  location: Medium
  guide_word: Close
  parameter: Particles
  title: Particle close to the camera
  criterion: One particle is so close that it covers a large area, often in one image only.
  scope: region
  source: derived
  test_case: bad
  see_also: [244, 245, 271]
  cue: lens-patches
- hid: 271
  location: Medium
  guide_word: Faster
  parameter: Particles
  title: Particle streaks
  criterion: Rain or snow moves fast enough to leave streaks across the image.
  scope: region
  source: derived
  test_case: bad
  see_also: [244, 245, 266]
  cue: particles
- hid: 294
  location: Object
  guide_word: Close
  parameter: Position
  title: Very close object
  criterion: An object is so close that it fills much of the image and its disparity far exceeds the rest
    of the scene.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: near-object
- hid: 299
  location: Object
  guide_word: Remote
  parameter: Position
  title: Very distant scene
  criterion: A large part of the scene is so far away that its disparity is below one pixel.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: far-scene
- hid: 305
  location: Object
  guide_word: Faster
  parameter: Position
  title: Object motion blur
  criterion: An object crossing the view is clearly blurred while the background is sharp.
  scope: region
  source: derived
  test_case: bad
  see_also: [876, 904]
- hid: 310
  location: Object
  guide_word: More
  parameter: Size
  title: Different objects, same image
  criterion: Two objects of different size on one epipolar line look identical in the image.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 316
  location: Object
  guide_word: Less
  parameter: Size
  title: Thin structures
  criterion: Wires, poles, spokes or twigs a few pixels wide stand in front of a distant background.
  scope: region
  source: derived
  test_case: bad
  see_also: [370, 626]
  cue: thin-structures
- hid: 322
  location: Object
  guide_word: Part of
  parameter: Size
  title: Object seen by one camera
  criterion: A near object at the image border is largely outside the other camera's view.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: out-of-view
- hid: 341
  location: Object
  guide_word: Faster
  parameter: Size
  title: Radial object blur
  criterion: An object that grows or shrinks in the image shows clear radial motion blur.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 360
  location: Object
  guide_word: Close
  parameter: Orientation
  title: Steeply slanted surface
  criterion: A large surface is seen at a grazing angle and is foreshortened differently in the two images.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: steep-slant
- hid: 365
  location: Object
  guide_word: Faster
  parameter: Orientation
  title: Spinning object
  criterion: A rotating object, such as a wheel or fan, shows rotational blur.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 370
  location: Object
  guide_word: More
  parameter: Complexity
  title: Intricate object
  criterion: A large object consists mostly of holes and fine parts that hide one another, such as a bicycle
    or a chair.
  scope: region
  source: derived
  test_case: bad
  see_also: [316, 626]
  cue: depth-edges
- hid: 376
  location: Object
  guide_word: Less
  parameter: Complexity
  title: Plain simple object
  criterion: A simple object, such as a matt grey sphere, has neither texture nor self-occlusion.
  scope: region
  source: table-2
  test_case: bad
  see_also: [444, 449]
  cue: no-texture
- hid: 385
  location: Object
  guide_word: Spatial periodic
  parameter: Complexity
  title: Repeating shape
  criterion: One solid object's shape repeats at least five times along the epipolar line, as a radiator
    or corrugated wall does.
  scope: region
  source: derived
  test_case: bad
  see_also: [457, 584, 622]
  cue: repeating-texture
- hid: 444
  location: Object
  guide_word: 'No'
  parameter: Texture
  title: No texture
  criterion: A large surface is uniform in colour and shows no texture even when the contrast is stretched.
  scope: region
  source: derived
  test_case: bad
  see_also: [376, 449]
  cue: no-texture
- hid: 449
  location: Object
  guide_word: Less
  parameter: Texture
  title: Weak texture
  criterion: A large surface looks plain, but faint texture appears when the contrast is stretched.
  scope: region
  source: derived
  test_case: bad
  see_also: [376, 444]
  cue: weak-texture
- hid: 451
  location: Object
  guide_word: As well as
  parameter: Texture
  title: Nearly repeating texture
  criterion: A texture repeats at a coarse scale and differs only in detail, as brickwork or paving does.
  scope: region
  source: derived
  test_case: bad
  see_also: [457]
  cue: repeating-texture
- hid: 452
  location: Object
  guide_word: As well as
  parameter: Texture
  title: Picture of a scene
  criterion: A flat surface shows a picture of objects at depth, such as a poster or a screen.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 457
  location: Object
  guide_word: Spatial periodic
  parameter: Texture
  title: Repeating texture
  criterion: A texture repeats exactly along the epipolar line.
  scope: region
  source: derived
  test_case: bad
  see_also: [385, 451, 584, 622]
  cue: repeating-texture
- hid: 466
  location: Object
  guide_word: Close
  parameter: Texture
  title: Depth edge without contrast
  criterion: Surfaces at different depths look so alike that the border between them is barely visible.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: hidden-depth-edge
- hid: 468
  location: Object
  guide_word: Remote
  parameter: Texture
  title: Contrast edge without depth
  criterion: A large, smooth surface carries a bold pattern whose borders look like the outlines of separate
    objects.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 476
  location: Object
  guide_word: 'No'
  parameter: Reflectance
  title: Black object
  criterion: A well-lit scene holds a very dark object that shows neither texture nor shading.
  scope: region
  source: table-2
  test_case: bad
  see_also: []
  cue: black-surface
- hid: 478
  location: Object
  guide_word: More
  parameter: Reflectance
  title: Mirror surface
  criterion: A large surface shows an almost perfect mirror image.
  scope: region
  source: derived
  test_case: bad
  see_also: [479, 701, 705]
  cue: reflection
- hid: 479
  location: Object
  guide_word: More
  parameter: Reflectance
  title: Mirror on the same rows
  criterion: A strongly reflecting object mirrors a large part of the scene that lies on the same epipolar
    lines.
  scope: region
  source: table-3
  test_case: bad
  see_also: [478, 701, 705]
  cue: reflection
- hid: 481
  location: Object
  guide_word: As well as
  parameter: Reflectance
  title: Shifting highlight
  criterion: A glossy surface shows highlights that sit at different places on it in the two images.
  scope: region
  source: derived
  test_case: bad
  see_also: [482]
  cue: highlight
- hid: 482
  location: Object
  guide_word: As well as
  parameter: Reflectance
  title: Glare in both images
  criterion: A large glare spot hides the same part of a surface in the left and the right image.
  scope: region
  source: table-2
  test_case: bad
  see_also: [481]
  cue: glare
- hid: 484
  location: Object
  guide_word: Reverse
  parameter: Reflectance
  title: Retroreflector
  criterion: Signs, plates or safety clothing throw light back and appear far brighter than their surroundings.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 502
  location: Object
  guide_word: More
  parameter: Transparency
  title: Transparent object
  criterion: A large clear object, such as a window pane, lets the scene behind it show through.
  scope: region
  source: derived
  test_case: bad
  see_also: [507, 698, 748]
  cue: reflection
- hid: 504
  location: Object
  guide_word: More
  parameter: Transparency
  title: Object inside a transparent one
  criterion: A highly transparent object encloses an opaque one and distorts its appearance.
  scope: region
  source: table-3
  test_case: ugly
  see_also: []
- hid: 507
  location: Object
  guide_word: As well as
  parameter: Transparency
  title: Partly transparent object
  criterion: One object has both see-through and opaque parts, such as a labelled bottle or a dirty window.
  scope: region
  source: derived
  test_case: bad
  see_also: [502, 698, 748]
- hid: 523
  location: Object
  guide_word: In front of
  parameter: Transparency
  title: Entangled transparent objects
  criterion: Two partly transparent objects are intertwined, so each is seen through the other.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 536
  location: Objects
  guide_word: 'No'
  parameter: Number
  title: Empty scene
  criterion: The image shows no objects, only sky, medium or light.
  scope: frame
  source: derived
  test_case: ugly
  see_also: []
  cue: empty-scene
- hid: 539
  location: Objects
  guide_word: More
  parameter: Number
  title: Clutter
  criterion: The scene is packed with many small objects at different depths.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: depth-edges
- hid: 551
  location: Objects
  guide_word: Part of
  parameter: Number
  title: Object split by an occluder
  criterion: An object in front cuts a plain surface into separate pieces, at least one of which shows
    no outline of its own.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 584
  location: Objects
  guide_word: Spatial periodic
  parameter: Positions
  title: Row of identical objects
  criterion: At least four separate, identical objects stand at regular intervals along the epipolar line.
  scope: region
  source: derived
  test_case: bad
  see_also: [385, 457, 622]
  cue: repeating-texture
- hid: 595
  location: Objects
  guide_word: Close
  parameter: Positions
  title: Objects nearly touching
  criterion: Separate objects stand so close that their disparities differ by only a pixel or two.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 608
  location: Objects
  guide_word: More
  parameter: Occlusion
  title: Large occlusions
  criterion: A large part of what one camera sees is hidden from the other by objects in the scene.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: occlusion
- hid: 622
  location: Objects
  guide_word: Where else
  parameter: Occlusion
  title: Regular occlusion
  criterion: A fence, mesh or blind that can be seen through hides the scene behind it in a regular pattern.
  scope: region
  source: derived
  test_case: bad
  see_also: [385, 457, 584]
  cue: repeating-texture
- hid: 626
  location: Objects
  guide_word: Spatial aperiodic
  parameter: Occlusion
  title: Chaotic occlusion
  criterion: Foliage or similar clutter, with the background visible through many gaps, covers a large
    area.
  scope: region
  source: derived
  test_case: bad
  see_also: [316, 370]
  cue: depth-edges
- hid: 631
  location: Objects
  guide_word: Close
  parameter: Occlusion
  title: Order reversal
  criterion: A narrow near object passes a far one, so their left-to-right order differs between the images.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 651
  location: Objects
  guide_word: More
  parameter: Shadowing
  title: Large deep shadow
  criterion: A large shadow is dark enough to hide texture while the rest of the image is well exposed.
  scope: region
  source: derived
  test_case: bad
  see_also: [0, 142, 1123]
  cue: deep-shadow
- hid: 671
  location: Objects
  guide_word: Spatial periodic
  parameter: Shadowing
  title: Regular shadows
  criterion: Shadows form a repeating pattern along the epipolar line.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: regular-shadows
- hid: 673
  location: Objects
  guide_word: Spatial aperiodic
  parameter: Shadowing
  title: Dappled shadows
  criterion: Irregular shadows, as under trees, break a surface into bright and dark patches.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: dappled-shadows
- hid: 688
  location: Objects
  guide_word: More
  parameter: Reflectance
  title: Multiple reflections
  criterion: Reflections make the same object visible several times.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 694
  location: Objects
  guide_word: Reverse
  parameter: Reflectance
  title: Observer reflected
  criterion: The observer is clearly reflected in the scene, with parts that could be matched along the
    same epipolar line.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 695
  location: Objects
  guide_word: Reverse
  parameter: Reflectance
  title: Concave mirror
  criterion: A large concave mirror shows an upside-down copy of the scenery.
  scope: region
  source: table-3
  test_case: ugly
  see_also: []
- hid: 698
  location: Objects
  guide_word: Where else
  parameter: Reflectance
  title: Reflection on glass
  criterion: On a transparent surface, a reflection and the scene behind it are superimposed.
  scope: region
  source: derived
  test_case: bad
  see_also: [502, 507, 748]
  cue: reflection
- hid: 699
  location: Objects
  guide_word: Spatial periodic
  parameter: Reflectance
  title: Repeated reflections
  criterion: Tiles, facets or window panes repeat a reflection in a regular pattern.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 701
  location: Objects
  guide_word: Spatial aperiodic
  parameter: Reflectance
  title: Distorted reflections
  criterion: A large area shows irregular, warped mirror images.
  scope: region
  source: table-2
  test_case: bad
  see_also: [478, 479, 705]
- hid: 705
  location: Objects
  guide_word: Close
  parameter: Reflectance
  title: Object on its reflection
  criterion: An object stands on a wet or polished surface and merges with its own mirror image.
  scope: region
  source: derived
  test_case: bad
  see_also: [478, 479, 701]
- hid: 719
  location: Objects
  guide_word: Behind
  parameter: Reflectance
  title: Between two mirrors
  criterion: The observer stands between two parallel mirrors, which repeat the scene without end.
  scope: region
  source: table-3
  test_case: ugly
  see_also: []
- hid: 748
  location: Objects
  guide_word: In front of
  parameter: Transparency
  title: Stacked transparency
  criterion: The scene is seen through two or more transparent objects, one behind the other.
  scope: region
  source: derived
  test_case: bad
  see_also: [502, 507, 698]
- hid: 754
  location: Objects
  guide_word: More
  parameter: Wave
  title: Rainbow
  criterion: Mist or spray shows a clear rainbow whose colour bands depend on the viewpoint.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 758
  location: Objects
  guide_word: Spatial periodic
  parameter: Wave
  title: Interference rings
  criterion: A surface shows clear coloured rings, as an oil film does.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 783
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Number
  title: Cameras swapped
  criterion: The left and right images are exchanged, so all disparities are negative.
  scope: frame
  source: derived
  test_case: ugly
  see_also: []
  cue: swapped
- hid: 790
  location: Observer - Optomechanics
  guide_word: Close
  parameter: Number
  title: Identical images
  criterion: The left and right images are identical although the scene has depth.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: identical
- hid: 793
  location: Observer - Optomechanics
  guide_word: Remote
  parameter: Number
  title: Wide baseline
  criterion: The viewpoints differ so much that most surfaces have clearly different shapes in the two
    images.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: wide-baseline
- hid: 803
  location: Observer - Optomechanics
  guide_word: More
  parameter: Field of View
  title: Very wide field of view
  criterion: Both cameras cover more than 135 degrees.
  scope: frame
  source: table-3
  test_case: bad
  see_also: []
- hid: 822
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Field of View
  title: View blocked by the vehicle
  criterion: A bonnet, wiper or part of the rig blocks part of the view.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 853
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Viewing orientation
  title: Rectification error
  criterion: Corresponding points lie on rows that differ by a pixel or more.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: row-misalignment
- hid: 876
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Viewing orientation
  title: Camera rotation blur
  criterion: The cameras turn or shake during exposure and blur near and far parts of the image alike.
  scope: frame
  source: derived
  test_case: bad
  see_also: [305, 904]
  cue: blur
- hid: 904
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Viewing position
  title: Camera motion blur
  criterion: The observer moves fast enough to blur parts of the image clearly.
  scope: region
  source: table-2
  test_case: bad
  see_also: [305, 876]
  cue: partial-blur
- hid: 916
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Transparency
  title: Dirt on one lens
  criterion: Dust or dried mud on one lens leaves a partly defocused patch in that image.
  scope: region
  source: table-3
  test_case: ugly
  see_also: [926, 938]
  cue: lens-patches
- hid: 918
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Transparency
  title: Lens hood in view
  criterion: The lens body or hood reaches into the view and blocks the image corners.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
  cue: blocked-corners
- hid: 921
  location: Observer - Optomechanics
  guide_word: Other than
  parameter: Transparency
  title: Cracked lens
  criterion: A crack in the lens is clearly visible at the centre of the image.
  scope: region
  source: table-3
  test_case: ugly
  see_also: []
- hid: 922
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Transparency
  title: Veiling flare
  criterion: Stray light washes out the contrast of a large area, differently in each image.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: veil
- hid: 926
  location: Observer - Optomechanics
  guide_word: Spatial aperiodic
  parameter: Transparency
  title: Dirt on both lenses
  criterion: Both lenses carry a good deal of dirt, in different places.
  scope: region
  source: table-3
  test_case: bad
  see_also: [916, 938]
  cue: lens-patches
- hid: 933
  location: Observer - Optomechanics
  guide_word: Before
  parameter: Transparency
  title: Rolling shutter
  criterion: The image shows rolling-shutter skew or wobble.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
- hid: 938
  location: Observer - Optomechanics
  guide_word: In front of
  parameter: Transparency
  title: Drops on the glass
  criterion: Water drops on the lens or windscreen distort patches of the image.
  scope: region
  source: derived
  test_case: bad
  see_also: [916, 926]
  cue: lens-patches
- hid: 955
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Spectrum
  title: Chromatic aberration
  criterion: An image with many edges shows strong colour fringes along them.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: colour-fringes
- hid: 982
  location: Observer - Optomechanics
  guide_word: More
  parameter: Lenses geometry
  title: Lens distortion
  criterion: Straight lines are visibly bent by barrel or pincushion distortion.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
- hid: 983
  location: Observer - Optomechanics
  guide_word: More
  parameter: Lenses geometry
  title: Vignetting with near objects
  criterion: The image darkens strongly toward its corners while many objects are close to the observer.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: vignetting
- hid: 998
  location: Observer - Optomechanics
  guide_word: Spatial aperiodic
  parameter: Lenses geometry
  title: Starburst
  criterion: Rays spread from bright spots, differently in each image.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 1016
  location: Observer - Optomechanics
  guide_word: Less
  parameter: Focusing
  title: Shallow depth of field
  criterion: Important parts of the scene are out of focus in both images.
  scope: region
  source: derived
  test_case: bad
  see_also: [1094]
  cue: partial-blur
- hid: 1059
  location: Observer - Optomechanics
  guide_word: Where else
  parameter: Aperture
  title: Aperture ghosts
  criterion: Bright shapes of the aperture appear at places in the image where no object is.
  scope: region
  source: derived
  test_case: bad
  see_also: []
  cue: lens-patches
- hid: 1090
  location: Observer - Optomechanics
  guide_word: 'No'
  parameter: Optical Point Spread Function
  title: Aliasing
  criterion: The image has no optical blur and shows clear aliasing.
  scope: region
  source: table-2
  test_case: bad
  see_also: []
  cue: aliasing
- hid: 1091
  location: Observer - Optomechanics
  guide_word: 'No'
  parameter: Optical Point Spread Function
  title: Sensor moiré
  criterion: Large-scale moiré makes a texture look very different in the left and right image.
  scope: region
  source: table-3
  test_case: bad
  see_also: []
- hid: 1094
  location: Observer - Optomechanics
  guide_word: More
  parameter: Optical Point Spread Function
  title: One camera out of focus
  criterion: One of the two images is slightly out of focus.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: [1016]
  cue: unequal-focus
- hid: 1105
  location: Observer - Optomechanics
  guide_word: Spatial periodic
  parameter: Optical Point Spread Function
  title: Ghost copies
  criterion: Reflections between lens elements add visible copies of objects to the image.
  scope: region
  source: table-3
  test_case: ugly
  see_also: []
- hid: 1120
  location: Observer - Electronics
  guide_word: More
  parameter: Exposure and shutter
  title: Overexposure
  criterion: 'The whole image is too bright: at least a quarter of it, sky aside, is clipped to white.'
  scope: region
  source: derived
  test_case: bad
  see_also: [125]
  cue: overexposure
- hid: 1123
  location: Observer - Electronics
  guide_word: Less
  parameter: Exposure and shutter
  title: Underexposure
  criterion: 'The whole image is too dark: at least half of it is nearly black, though the scene can still
    be made out.'
  scope: region
  source: derived
  test_case: bad
  see_also: [0, 142, 651]
  cue: underexposure
- hid: 1132
  location: Observer - Electronics
  guide_word: Other than
  parameter: Exposure and shutter
  title: Unequal exposure
  criterion: The left and right image differ clearly in brightness.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: unequal-exposure
- hid: 1158
  location: Observer - Electronics
  guide_word: Less
  parameter: Resolution (spatial)
  title: Low resolution
  criterion: The resolution is so low that important objects cover only a few pixels.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: low-resolution
- hid: 1162
  location: Observer - Electronics
  guide_word: Part of
  parameter: Resolution (spatial)
  title: Non-square pixels
  criterion: Before rectification the pixels were far from square, close to 2:1.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: wide-pixels
- hid: 1166
  location: Observer - Electronics
  guide_word: Part of
  parameter: Resolution (spatial)
  title: Fixed-pattern noise
  criterion: A well-lit image shows strong noise that stays in the same place.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: [1217, 1232]
  cue: noise
- hid: 1204
  location: Observer - Electronics
  guide_word: Other than
  parameter: Spectral efficiency
  title: Unequal white balance
  criterion: The left and right image differ clearly in colour cast.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: unequal-colour
- hid: 1217
  location: Observer - Electronics
  guide_word: Less
  parameter: Quality
  title: Sensor noise
  criterion: Random pixel noise is strong enough to swamp fine texture.
  scope: frame
  source: derived
  test_case: bad
  see_also: [1166, 1232]
  cue: noise
- hid: 1222
  location: Observer - Electronics
  guide_word: Less
  parameter: Quality
  title: Blooming or smear
  criterion: A bright spot bleeds into its neighbours or draws a streak along a sensor row or column.
  scope: region
  source: derived
  test_case: bad
  see_also: []
- hid: 1232
  location: Observer - Electronics
  guide_word: Spatial periodic
  parameter: Quality
  title: Striped sensor pattern
  criterion: The sensor lays regular stripes or a grid over the image.
  scope: frame
  source: derived
  test_case: bad
  see_also: [1166, 1217]
  cue: stripes
- hid: 1253
  location: Observer - Electronics
  guide_word: Less
  parameter: Quantization/Sampling
  title: Coarse quantisation
  criterion: Too few grey levels, or heavy compression, turn smooth gradients into bands or blocks.
  scope: frame
  source: derived
  test_case: bad
  see_also: []
  cue: quantisation
- hid: 1261
  location: Observer - Electronics
  guide_word: Reverse
  parameter: Quantization/Sampling
  title: Negative or swapped channels
  criterion: One camera delivers a negative image or exchanges colour channels.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: negative-or-mixed-channels
- hid: 1265
  location: Observer - Electronics
  guide_word: Other than
  parameter: Quantization/Sampling
  title: Wrong response curve
  criterion: The image uses logarithmic instead of linear quantisation, or a wrong gamma.
  scope: frame
  source: table-3
  test_case: ugly
  see_also: []
  cue: wrong-response
