name: CV-HAZOP starter for video anomaly detection
task: anomaly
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
  criterion: The frame is so dark that no activity in it can be recognised.
  scope: frame
  source: derived
  test_case: ugly
- hid: 5
  location: Light Sources
  guide_word: Less
  parameter: Number
  title: Hard shadows
  criterion: People or vehicles cast sharp shadows that move like objects of their own.
  scope: region
  source: derived
  test_case: bad
- hid: 15
  location: Light Sources
  guide_word: Temporal aperiodic
  parameter: Number
  title: Lights switch on or off
  criterion: A lamp comes on or goes out, and changes the scene from one frame to the next.
  scope: frame
  source: derived
  test_case: bad
- hid: 38
  location: Light Sources
  guide_word: Temporal aperiodic
  parameter: Position
  title: Moving light
  criterion: Headlights or a torch sweep across surfaces that do not move.
  scope: region
  source: derived
  test_case: bad
- hid: 45
  location: Light Sources
  guide_word: In front of
  parameter: Position
  title: Light source in view
  criterion: The sun or a lamp shines into the camera and hides what is near it.
  scope: region
  source: derived
  test_case: bad
- hid: 129
  location: Light Sources
  guide_word: Temporal periodic
  parameter: Intensity
  title: Flicker
  criterion: The brightness pulses regularly, as under mains lighting or a beacon.
  scope: frame
  source: derived
  test_case: bad
- hid: 136
  location: Light Sources
  guide_word: Faster
  parameter: Intensity
  title: Sudden change of light
  criterion: The scene brightens or darkens within a few frames, as at a tunnel's mouth.
  scope: frame
  source: derived
  test_case: bad
- hid: 138
  location: Light Sources
  guide_word: Slower
  parameter: Intensity
  title: Slow change of light
  criterion: Dusk or cloud has made the scene look unlike the start of the video.
  scope: frame
  source: derived
  test_case: bad
- hid: 183
  location: Medium
  guide_word: Less
  parameter: Transparency
  title: Fog or haze
  criterion: Fog, smoke or spray lowers the contrast of moving things.
  scope: region
  source: derived
  test_case: bad
- hid: 245
  location: Medium
  guide_word: More
  parameter: Particles
  title: Dense particles
  criterion: Rain or snow puts motion all over the frame.
  scope: frame
  source: derived
  test_case: bad
- hid: 283
  location: Object
  guide_word: Other than
  parameter: Position
  title: Object out of place
  criterion: An ordinary object is unusual only for where it is, such as a person on the grass.
  scope: region
  source: derived
  test_case: bad
- hid: 291
  location: Object
  guide_word: Temporal periodic
  parameter: Position
  title: Swaying background
  criterion: Leaves, flags or water move to and fro all the time.
  scope: region
  source: derived
  test_case: bad
- hid: 293
  location: Object
  guide_word: Temporal aperiodic
  parameter: Position
  title: Erratic motion
  criterion: Something starts, stops or turns abruptly.
  scope: region
  source: derived
  test_case: bad
- hid: 294
  location: Object
  guide_word: Close
  parameter: Position
  title: Very close object
  criterion: A person or vehicle passes so near that it fills much of the frame.
  scope: region
  source: derived
  test_case: bad
- hid: 299
  location: Object
  guide_word: Remote
  parameter: Position
  title: Distant activity
  criterion: What happens is so far away that it changes only a few pixels.
  scope: region
  source: derived
  test_case: bad
- hid: 305
  location: Object
  guide_word: Faster
  parameter: Position
  title: Fast object
  criterion: Something moves far enough between frames to be smeared or to jump.
  scope: region
  source: derived
  test_case: bad
- hid: 308
  location: Object
  guide_word: Slower
  parameter: Position
  title: Slow or still object
  criterion: Something that matters moves so slowly that it looks like background.
  scope: region
  source: derived
  test_case: bad
- hid: 310
  location: Object
  guide_word: More
  parameter: Size
  title: Large object
  criterion: A vehicle or load is far larger than what usually passes.
  scope: region
  source: derived
  test_case: bad
- hid: 316
  location: Object
  guide_word: Less
  parameter: Size
  title: Small telling detail
  criterion: Only a small thing, such as a skateboard, sets the activity apart from normal.
  scope: region
  source: derived
  test_case: bad
- hid: 321
  location: Object
  guide_word: Part of
  parameter: Size
  title: Object entering or leaving
  criterion: Only a part of a person or vehicle is inside the frame.
  scope: region
  source: derived
  test_case: bad
- hid: 383
  location: Object
  guide_word: Other than
  parameter: Complexity
  title: Unusual shape
  criterion: A pose, costume or load gives an ordinary person or vehicle an unfamiliar outline.
  scope: region
  source: derived
  test_case: bad
- hid: 466
  location: Object
  guide_word: Close
  parameter: Texture
  title: Object like its background
  criterion: A moving object has nearly the brightness and texture of what is behind it.
  scope: region
  source: derived
  test_case: bad
- hid: 478
  location: Object
  guide_word: More
  parameter: Reflectance
  title: Mirror surface
  criterion: Glass or a wet road mirrors motion that takes place elsewhere.
  scope: region
  source: derived
  test_case: bad
- hid: 536
  location: Objects
  guide_word: 'No'
  parameter: Number
  title: Empty scene
  criterion: Nothing moves, so that noise is all that changes.
  scope: frame
  source: derived
  test_case: bad
- hid: 538
  location: Objects
  guide_word: More
  parameter: Number
  title: Crowd
  criterion: There are far more people or vehicles than usual.
  scope: region
  source: derived
  test_case: bad
- hid: 552
  location: Objects
  guide_word: Other than
  parameter: Number
  title: Unfamiliar object
  criterion: Something appears of a kind that normal footage does not show.
  scope: region
  source: derived
  test_case: bad
- hid: 563
  location: Objects
  guide_word: Faster
  parameter: Number
  title: Sudden surge
  criterion: Many people or vehicles arrive or leave at once.
  scope: frame
  source: derived
  test_case: bad
- hid: 593
  location: Objects
  guide_word: Temporal aperiodic
  parameter: Positions
  title: Disorderly movement
  criterion: People or vehicles cross in many directions, with no common flow.
  scope: region
  source: derived
  test_case: bad
- hid: 608
  location: Objects
  guide_word: More
  parameter: Occlusion
  title: Large occlusions
  criterion: What matters is mostly hidden behind other people or objects.
  scope: region
  source: derived
  test_case: bad
- hid: 822
  location: Observer - Optomechanics
  guide_word: Part of
  parameter: Field of View
  title: View blocked
  criterion: A mount, a bonnet or something before the lens hides part of the scene.
  scope: region
  source: derived
  test_case: ugly
- hid: 844
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Field of View
  title: Zoom
  criterion: The field of view widens or narrows while the video runs.
  scope: frame
  source: derived
  test_case: bad
- hid: 869
  location: Observer - Optomechanics
  guide_word: Temporal aperiodic
  parameter: Viewing orientation
  title: Camera shake
  criterion: The whole image jolts from frame to frame.
  scope: frame
  source: derived
  test_case: bad
- hid: 876
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Viewing orientation
  title: Fast pan or turn
  criterion: The camera turns quickly, so that everything seems to move.
  scope: frame
  source: derived
  test_case: bad
- hid: 904
  location: Observer - Optomechanics
  guide_word: Faster
  parameter: Viewing position
  title: Fast camera motion
  criterion: The camera travels fast enough to smear what is near it.
  scope: frame
  source: derived
  test_case: bad
- hid: 927
  location: Observer - Optomechanics
  guide_word: Temporal periodic
  parameter: Transparency
  title: Wipers
  criterion: A wiper sweeps through the view at intervals.
  scope: region
  source: derived
  test_case: bad
- hid: 938
  location: Observer - Optomechanics
  guide_word: In front of
  parameter: Transparency
  title: Drops on the glass
  criterion: Drops or dirt on the glass blur or distort part of the scene.
  scope: region
  source: derived
  test_case: bad
- hid: 1029
  location: Observer - Optomechanics
  guide_word: Temporal aperiodic
  parameter: Focusing
  title: Focus hunting
  criterion: The image drifts in and out of focus.
  scope: frame
  source: derived
  test_case: bad
- hid: 1141
  location: Observer - Electronics
  guide_word: Temporal aperiodic
  parameter: Exposure and shutter
  title: Exposure jumps
  criterion: The camera changes its exposure, and the whole frame its brightness.
  scope: frame
  source: derived
  test_case: bad
- hid: 1158
  location: Observer - Electronics
  guide_word: Less
  parameter: Resolution (spatial)
  title: Low resolution
  criterion: People or vehicles have too few pixels to show what they are doing.
  scope: frame
  source: derived
  test_case: bad
- hid: 1213
  location: Observer - Electronics
  guide_word: 'No'
  parameter: Quality
  title: Broken frame
  criterion: The frame is blank, torn or garbled.
  scope: frame
  source: derived
  test_case: ugly
- hid: 1217
  location: Observer - Electronics
  guide_word: Less
  parameter: Quality
  title: Sensor noise
  criterion: Grain changes from frame to frame as much as the scene does.
  scope: frame
  source: derived
  test_case: bad
- hid: 1236
  location: Observer - Electronics
  guide_word: Temporal aperiodic
  parameter: Quality
  title: Varying quality
  criterion: Blocks or blur come and go, as when a stream's bit rate drops.
  scope: frame
  source: derived
  test_case: bad
- hid: 1252
  location: Observer - Electronics
  guide_word: More
  parameter: Quantization/Sampling
  title: Low frame rate
  criterion: Frames are dropped or repeated, so that smooth motion looks jerky.
  scope: frame
  source: derived
  test_case: bad
